import { type ReactElement, useEffect, useRef, useState } from "react";
import { call, saveFile, type Target } from "../../../api/client";
import type { ExportFormat, Selection } from "../../../api/generated";
import { FormDialog } from "../../../components/Dialog";
import { FieldNotes } from "../../../components/Field";
import { bytes, count, counted } from "../../../components/format";
import { Segmented } from "../../../components/Segmented";
import { toast } from "../../../components/Toasts";
import { Conditions } from "../find/Conditions";

type Props = { target: Target; selection: Selection; total: number; onClose: () => void };

/** The page holds the whole file before it is saved. */
const LARGEST = 200 * 2 ** 20;

const ABOUT: Record<ExportFormat, string> = {
  jsonl: "A message a line, with every byte and header type. It can be imported again.",
  csv: "For a spreadsheet. Every cell stays text, so that none is run as a formula.",
};

export function ExportDialog({ target, selection, total, onClose }: Props): ReactElement {
  const [format, setFormat] = useState<ExportFormat>("jsonl");
  const [done, setDone] = useState<number | null>(null);
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);

  async function save(): Promise<void> {
    const parts: Blob[] = [];
    let [size, exported] = [0, 0];
    let after: number | undefined;
    do {
      const part = await call("failed.export", { ...target, selection, format, after });
      if (!isOpen.current) return;
      const blob = new Blob([part.text]);
      parts.push(blob);
      size += blob.size;
      exported += part.count;
      const expected = (size / Math.max(1, exported)) * (exported + part.remaining);
      // A few large messages at the start say little of the rest.
      if (size > LARGEST || (expected > LARGEST && exported >= 500)) throw tooLarge(expected);
      setDone(exported);
      after = part.next ?? undefined;
    } while (after !== undefined);

    const name = `failed-${target.group}-${new Date().toISOString().slice(0, 10)}.${format}`;
    if (await saveFile(name, new Blob(parts))) toast(`Exported ${counted(exported, "message")}`);
  }

  return (
    <FormDialog
      title={`Export ${counted(total, "message")}`}
      description="The file holds whole bodies and headers, with any secrets in them."
      action="Export"
      aside={
        done !== null && (
          <span className="muted" role="status">
            {count(done)} of {count(total)}
          </span>
        )
      }
      onSubmit={() => save().finally(() => setDone(null))}
      onClose={onClose}
    >
      {"all" in selection && <Conditions filter={selection.all} />}
      <div>
        <Segmented
          label="Format"
          value={format}
          options={[
            { value: "jsonl", label: "JSON Lines" },
            { value: "csv", label: "CSV" },
          ]}
          onChange={setFormat}
        />
        <FieldNotes help={ABOUT[format]} />
      </div>
    </FormDialog>
  );
}

function tooLarge(size: number): Error {
  return new Error(
    `The file would be about ${bytes(size)}, and this view saves up to ${bytes(LARGEST)}. Export fewer messages, or run “harebell failed export”, which has no limit.`,
  );
}
