// What can be done to selected objects, from a menu, a key or the palette alike.

import { ChartLine, Copy, Import, Link2, Pencil, Route, Trash2 } from "lucide-react";
import { useMemo } from "react";
import type { Command } from "../../../components/commands";
import { counted } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { DRAWING, duplicate, focusCommand } from "../actions";
import { useDesk } from "../desk";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import { elementId, type Named } from "../selection";
import { isSource } from "./canvas/picture";
import { changeMessage, openTab, type Task } from "./desk";
import { type Estate, isListed, named } from "./estate";

type Begin = (task: Task) => void;

const section = "Selection";

export function useObjectActions(estate: Estate | undefined, all: Named[], begin: Begin): Command[] {
  const editor = useEditor();
  const { solution } = editor.design;
  const { showFigures } = useJumps();
  const focus = useDesk((desk) => desk.focus);
  const listed = useMemo(
    () => all.filter((it) => estate && isListed(estate, solution, it)),
    [estate, solution, all],
  );
  if (!estate) return [];

  const one = all.length === 1 ? all[0] : undefined;
  const node = one && estate.nodes.get(elementId(one));
  const exists = node !== undefined && node.standing !== "missing";
  const nameable = listed.filter(({ kind }) => kind !== "binding");
  const adoptable = all.filter((it) =>
    it.kind === "policy"
      ? estate.graph.policies.some(
          (use) => use.policy.name === it.name && use.standing === "unlisted" && !use.is_operators,
        )
      : estate.nodes.get(elementId(it))?.standing === "unlisted",
  );

  const looking: Command[] = [
    focusCommand(focus, node && named(node)),
    {
      section,
      title: "Simulate a message to it",
      icon: Route,
      disabled: !exists || node.kind !== "exchange" || node.internal,
      run() {
        changeMessage(solution.id, { exchange: node?.name });
        openTab("simulator");
      },
    },
    {
      section,
      title: "Show its figures",
      icon: ChartLine,
      disabled: !exists || editor.group === null,
      run: () => node && showFigures(node.kind, node.name),
    },
  ];
  const adopting: Command = {
    section,
    needs: "design",
    title: all.length > 1 ? "Adopt these…" : "Adopt this…",
    icon: Import,
    disabled: adoptable.length === 0,
    run: () => begin({ type: "adopt", only: adoptable }),
  };
  const editing: Command[] = [
    {
      section,
      needs: "design",
      title: "Rename",
      icon: Pencil,
      keys: ["f2"],
      disabled: !one || nameable.length === 0,
      run: () => one && useDesk.setState({ renaming: { element: one, on: "canvas" } }),
    },
    {
      section,
      needs: "design",
      title: "Bind…",
      icon: Link2,
      keys: ["c"],
      disabled: !node || !(isSource(node) || node.standing === "listed"),
      run() {
        const preset =
          node?.kind === "queue"
            ? { destination: node.name, destination_type: node.kind }
            : { source: node?.name };
        begin({ type: "add", kind: "binding", preset });
      },
    },
    {
      section,
      needs: "design",
      title: "Duplicate",
      icon: Copy,
      keys: ["mod+d"],
      disabled: nameable.length === 0,
      run: () => duplicate(editor, nameable),
    },
    {
      section,
      needs: "design",
      title: "Delete…",
      icon: Trash2,
      keys: ["delete", "backspace"],
      within: DRAWING,
      disabled: listed.length === 0,
      run: () => begin({ type: "delete", elements: listed }),
    },
  ];
  const note = one?.name ?? (all.length > 1 ? counted(all.length, "object") : undefined);
  return [...looking, ...(estate.broker ? [adopting] : editing)].map((action) => ({ ...action, note }));
}

export function additions(begin: Begin): Command[] {
  return (["exchange", "queue", "binding", "policy"] as const).map((kind) => ({
    section: "Design",
    needs: "design",
    title: `New ${kind}…`,
    icon: ELEMENT_ICONS[kind],
    keys: [kind.charAt(0)],
    run: () => begin({ type: "add", kind }),
  }));
}
