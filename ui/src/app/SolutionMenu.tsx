import { Boxes, ChevronDown, Copy, FileCode, FileDown, FileJson, Pencil, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { SolutionSummary } from "../api/generated";
import { useRights } from "../api/rights";
import { type Command, isAvailable, useCommands } from "../components/commands";
import { Logo } from "../components/Logo";
import { Menu, MenuChoices, MenuCommands, MenuSeparator } from "../components/Menu";
import { MANAGE_USERS } from "../features/team/dialogs";
import { BACK_UP } from "./backup";
import { DuplicateDialog, ExportDialog, type Foreign, RenameDialog } from "./SolutionDialogs";
import { deleteSolution, exportSolution } from "./solutions";
import { useWorkspace } from "./workspace";

type Props = {
  current: SolutionSummary;
  solutions: SolutionSummary[];
  /** The ways to come by another solution. */
  starts: Command[];
};

export function SolutionMenu({ current, solutions, starts }: Props): ReactElement {
  const [dialog, setDialog] = useState<"rename" | "duplicate" | Foreign | null>(null);
  // Its items follow the user's roles.
  useRights();
  const section = "Solution";
  const own: Command[] = [
    {
      section,
      needs: "design",
      title: "Rename this solution…",
      icon: Pencil,
      run: () => setDialog("rename"),
    },
    {
      section,
      needs: "solution.duplicate",
      title: "Duplicate this solution…",
      icon: Copy,
      run: () => setDialog("duplicate"),
    },
    { section, title: "Export this solution…", icon: FileDown, run: () => exportSolution(current.id) },
    { section, title: "Export RabbitMQ definitions…", icon: FileJson, run: () => setDialog("definitions") },
    { section, title: "Export AsyncAPI…", icon: FileCode, run: () => setDialog("asyncapi") },
    {
      section,
      needs: "solution.delete",
      title: "Delete this solution",
      icon: Trash2,
      run: () => deleteSolution(current),
    },
  ];
  const choices = solutions.map(
    ({ id, name }): Command => ({
      section: "Solutions",
      title: name,
      note: "Open solution",
      icon: Boxes,
      run: () => useWorkspace.setState({ solution: id }),
    }),
  );
  const ask = () => ({ prompt: "Open which solution?", choices });
  useCommands(
    [{ section: "Go to", title: "Switch solution…", icon: Boxes, ask }, ...own, BACK_UP],
    () => choices,
  );

  const trigger = (
    <button type="button" className="button switcher" aria-label={`Solution: ${current.name}`}>
      <Logo size={20} />
      <strong className="truncate">{current.name}</strong>
      <ChevronDown className="muted" />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger}>
        <MenuChoices
          label="Solutions"
          value={current.id}
          choices={solutions.map(({ id, name, demo }) => ({
            value: id,
            label: name,
            icon: Boxes,
            note: demo ? "demo" : undefined,
          }))}
          onChange={(solution) => useWorkspace.setState({ solution })}
        />
        <MenuSeparator />
        <MenuCommands
          groups={[own, starts, [MANAGE_USERS, BACK_UP]].map((group) => group.filter(isAvailable))}
        />
      </Menu>
      {dialog === "rename" && <RenameDialog solution={current} onClose={() => setDialog(null)} />}
      {dialog === "duplicate" && <DuplicateDialog solution={current} onClose={() => setDialog(null)} />}
      {(dialog === "definitions" || dialog === "asyncapi") && (
        <ExportDialog solution={current} format={dialog} onClose={() => setDialog(null)} />
      )}
    </>
  );
}
