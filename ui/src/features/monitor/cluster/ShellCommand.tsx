import { Copy } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "../../../components/Button";
import { copyText } from "../../../components/Toasts";

export function ShellCommand({ command }: { command: string }): ReactElement {
  return (
    <div className="cluster-command">
      <code className="mono">{command}</code>
      <IconButton icon={Copy} label="Copy the command" onClick={() => copyText(command, "the command")} />
    </div>
  );
}
