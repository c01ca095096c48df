import { type ReactElement, useState } from "react";
import { call, type Target } from "../../../api/client";
import { FormDialog } from "../../../components/Dialog";
import { FileChoice } from "../../../components/FileChoice";
import { count, counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { readText } from "../../../components/readText";
import { toast } from "../../../components/Toasts";
import { refreshFailed } from "../following";

/** What a request may hold, less room for its other keys. */
const LARGEST = 32 * 2 ** 20 - 4096;

export function ImportDialog({ target, onClose }: { target: Target; onClose: () => void }): ReactElement {
  const [file, setFile] = useState<File>();
  const isTooLarge = file !== undefined && file.size > LARGEST;
  const otherWay = `Run “harebell failed import ${file?.name}”, which has no limit.`;

  async function importFile(): Promise<void> {
    if (!file) return;
    const text = await readText(file);
    if (new Blob([JSON.stringify(text)]).size > LARGEST) {
      throw new Error(`With its quotes escaped, the file is over the limit of 32 MiB. ${otherWay}`);
    }
    const format = /\.csv$/i.test(file.name) ? "csv" : "jsonl";
    const { imported, already_stored } = await call("failed.import", { ...target, format, text });
    void refreshFailed();
    const known = already_stored > 0 ? `; ${count(already_stored)} stored already` : "";
    toast(`Imported ${counted(imported, "message")}${known}`);
  }

  return (
    <FormDialog
      wide
      title="Import failed messages"
      description={`They are added to the failed messages of ${target.group}, and nothing is sent. The whole file is checked first.`}
      action="Import"
      ready={file !== undefined && !isTooLarge}
      onSubmit={importFile}
      onClose={onClose}
    >
      <FileChoice
        prompt="Choose a file"
        help="JSON Lines or CSV, as Harebell exports them"
        accept=".jsonl,.ndjson,.csv"
        file={file}
        onChange={setFile}
      />
      {isTooLarge && (
        <Notice tone="warning" title="This view imports up to 32 MiB">
          <p>{otherWay}</p>
        </Notice>
      )}
    </FormDialog>
  );
}
