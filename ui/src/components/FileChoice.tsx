import { FileText, FileUp } from "lucide-react";
import type { ReactElement } from "react";
import { bytes } from "./format";

type Props = {
  prompt: string;
  help: string;
  accept: string;
  file: File | undefined;
  onChange: (file: File | undefined) => void;
};

export function FileChoice({ prompt, help, accept, file, onChange }: Props): ReactElement {
  return (
    <label className="file-choice">
      {file ? <FileText /> : <FileUp />}
      <strong>{file?.name ?? prompt}</strong>
      <span className="muted">{file ? bytes(file.size) : help}</span>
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
