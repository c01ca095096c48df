import { type ReactElement, useState } from "react";
import { call } from "../../api/client";
import { FormDialog } from "../../components/Dialog";
import { TextField } from "../../components/Field";
import { FileChoice } from "../../components/FileChoice";
import { readSolutionFile } from "./readSolutionFile";
import type { WayProps } from "./StartDialog";

export function ImportDialog({ onOpened, onClose }: WayProps): ReactElement {
  const [file, setFile] = useState<File>();
  const [name, setName] = useState("");

  async function importFile(): Promise<void> {
    if (!file) return;
    const { solution } = await call("solution.import", {
      text: await readSolutionFile(file),
      name: name.trim() || undefined,
    });
    await onOpened({ solution: solution.id, view: solution.topics.length > 0 ? "design" : "monitor" });
  }

  return (
    <FormDialog
      wide
      title="Import a file"
      description="The whole file is checked first. If it has errors, nothing is saved."
      action="Import"
      ready={file !== undefined}
      onSubmit={importFile}
      onClose={onClose}
    >
      <FileChoice
        prompt="Choose a solution file"
        help="TOML, as Harebell exports it"
        accept=".toml"
        file={file}
        onChange={setFile}
      />
      <TextField
        label="Name"
        help="Leave it empty to use the name in the file."
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
