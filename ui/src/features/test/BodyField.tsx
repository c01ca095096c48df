import { File as FileIcon, Paperclip, X } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { useAction } from "../../api/action";
import { Button, IconButton } from "../../components/Button";
import { FieldNotes } from "../../components/Field";
import { bytes } from "../../components/format";
import { attach } from "./attachment";
import { type Draft, KEPT_BODY_LENGTH } from "./draft";

type Props = { draft: Draft; onChange: (change: Partial<Draft>) => void };

export function BodyField({ draft: { body, file }, onChange }: Props): ReactElement {
  const picker = useRef<HTMLInputElement>(null);
  const reading = useAction();
  return (
    <>
      <Button tone="quiet" icon={Paperclip} busy={reading.busy} onClick={() => picker.current?.click()}>
        From a file
      </Button>
      <input
        hidden
        type="file"
        aria-label="Body file"
        ref={picker}
        onChange={({ target }) => {
          const chosen = target.files?.[0];
          // Emptied, it reports the same file again after that has changed.
          target.value = "";
          if (chosen) void reading.run(async () => onChange({ file: await attach(chosen) }));
        }}
      />
      {file ? (
        <div className="attachment">
          <FileIcon className="muted" />
          <div className="grow">
            <p className="truncate">{file.name}</p>
            <p className="muted">{bytes(file.size)}, sent byte for byte. Not kept over a restart.</p>
          </div>
          <IconButton icon={X} label="Remove the file" onClick={() => onChange({ file: null })} />
        </div>
      ) : (
        <textarea
          className="input mono"
          aria-label="Body to send"
          placeholder="JSON, XML or text"
          spellCheck={false}
          value={body}
          onChange={({ target }) => {
            reading.clear();
            onChange({ body: target.value });
          }}
        />
      )}
      {reading.error && <FieldNotes error={reading.error.message} />}
      {!file && body.length > KEPT_BODY_LENGTH && (
        <FieldNotes warning="A body this long is not kept over a restart." />
      )}
    </>
  );
}
