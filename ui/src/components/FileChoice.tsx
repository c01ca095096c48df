import { FileText, FileUp } from "lucide-react";
import type { ReactElement } from "react";
import { bytes } from "./format";
import "./file-choice.css";

type Props = {
  prompt: string;
  help: string;
  accept: string;
  /** What the chosen file has turned out to be. */
  note?: string;
  /** One line, to leave room for what follows. */
  compact?: boolean;
  file: File | undefined;
  onChange: (file: File | undefined) => void;
};

export function FileChoice({ prompt, help, accept, note, compact, file, onChange }: Props): ReactElement {
  return (
    <label className={compact ? "file-choice compact" : "file-choice"}>
      {file ? <FileText /> : <FileUp />}
      <strong>{file?.name ?? prompt}</strong>
      <span className="muted">{file ? [note, bytes(file.size)].filter(Boolean).join(" · ") : help}</span>
      <input
        type="file"
        accept={accept}
        onChange={({ target }) => onChange(target.files?.[0] ?? file)}
        // Without this, choosing the same file again after mending it would not count as a change.
        onClick={({ currentTarget }) => {
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
