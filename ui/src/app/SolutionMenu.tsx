import { Boxes, ChevronDown, FileDown, FileUp, Play, Plug, Plus } from "lucide-react";
import type { ReactElement } from "react";
import { call, saveText } from "../api/client";
import type { SolutionSummary } from "../api/generated";
import { Logo } from "../components/Logo";
import { Menu, MenuChoices, MenuItem, MenuSeparator } from "../components/Menu";
import { toast, toastError } from "../components/Toasts";
import type { Way } from "../features/start/StartDialog";
import { useWorkspace } from "./workspace";

type Props = { current: SolutionSummary; solutions: SolutionSummary[]; onStart: (way: Way) => void };

export function SolutionMenu({ current, solutions, onStart }: Props): ReactElement {
  const trigger = (
    <button type="button" className="button switcher" aria-label={`Solution: ${current.name}`}>
      <Logo size={20} />
      <strong className="truncate">{current.name}</strong>
      <ChevronDown className="muted" />
    </button>
  );
  return (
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
      <MenuItem icon={Plus} onClick={() => onStart("empty")}>
        New solution…
      </MenuItem>
      <MenuItem icon={Plug} onClick={() => onStart("connect")}>
        Connect to a broker…
      </MenuItem>
      <MenuItem icon={FileUp} onClick={() => onStart("import")}>
        Import a file…
      </MenuItem>
      <MenuItem icon={FileDown} onClick={() => exportSolution(current.id).catch(toastError)}>
        Export this solution…
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Play} onClick={() => onStart("demo")}>
        Try the demo
      </MenuItem>
    </Menu>
  );
}

async function exportSolution(solution: string): Promise<void> {
  const { name, text } = await call("solution.export", { solution });
  if (await saveText(`${name}.toml`, text)) toast(`Exported ${name}`);
}
