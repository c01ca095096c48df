import { File as FileIcon, X } from "lucide-react";
import type { ReactElement } from "react";
import { useAction } from "../../api/action";
import { IconButton } from "../../components/Button";
import { FieldNotes } from "../../components/Field";
import { bytes } from "../../components/format";
import { BodyFileButton } from "../../components/message/BodyFileButton";
import { attach } from "./attachment";
import { type Draft, KEPT_BODY_LENGTH } from "./draft";

type Props = { draft: Draft; onChange: (change: Partial<Draft>) => void };

export function BodyField({ draft: { body, file }, onChange }: Props): ReactElement {
  const reading = useAction();
  return (
    <>
      <BodyFileButton
        tone="quiet"
        busy={reading.busy}
        onFile={(chosen) => reading.run(async () => onChange({ file: await attach(chosen) }))}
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
