import { type ReactElement, useState } from "react";
import { call } from "../../api/client";
import { useReading } from "../../api/readings";
import { Spinner } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { Field, Select, TextField } from "../../components/Field";
import { FileChoice } from "../../components/FileChoice";
import { counted, sentence } from "../../components/format";
import { ErrorNotice } from "../../components/Notice";
import { FORMATS, ImportReport } from "./ImportReport";
import { usePreview } from "./preview";
import { LIMIT_MIB } from "./readSolutionFile";
import type { WayProps } from "./StartDialog";
import "./start.css";

export function ImportDialog({ onOpened, onClose }: WayProps): ReactElement {
  const solutions = useReading("solution.list", {}).data?.solutions ?? [];
  const [file, setFile] = useState<File>();
  const [vhost, setVhost] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const [into, setInto] = useState("");
  const { report, error, request, checking } = usePreview(file, into || (typed ?? "").trim(), vhost);
  const vhosts = report?.vhosts ?? [];
  const needsVhost = vhosts.length > 1 && vhost === undefined;
  const isNamed = report !== undefined && (report.outcome !== null || typed !== undefined || into !== "");
  // With a report in hand the file has been read, so a refusal is of the name.
  const isNameRefused = error !== undefined && isNamed && into === "" && Boolean(typed);

  async function importFile(): Promise<void> {
    if (!request) return;
    const { solution } = await call("solution.import", request);
    const isDrawn =
      solution.topics.length > 0 || Object.values(solution.plain).some((list) => list.length > 0);
    await onOpened({ solution: solution.id, view: isDrawn ? "design" : "monitor" });
  }

  const status = checking && (
    <span className="row muted" role="status">
      <Spinner /> Checking
    </span>
  );
  return (
    <FormDialog
      wide
      title="Import a file"
      description="The whole file is checked first. Nothing is saved until you import it, and no broker is changed."
      action="Import"
      ready={request !== undefined}
      aside={status}
      onSubmit={importFile}
      onClose={onClose}
    >
      <FileChoice
        compact={file !== undefined}
        prompt="Choose a file"
        help={`A solution file, RabbitMQ definitions or AsyncAPI, up to ${LIMIT_MIB} MiB`}
        note={report && (report.outcome || report.format !== "toml") ? FORMATS[report.format] : undefined}
        accept=".toml,.json,.yaml,.yml"
        file={file}
        onChange={(chosen) => {
          setFile(chosen);
          if (chosen !== file) setVhost(undefined);
        }}
      />
      {vhosts.length > 1 && (
        <Field label="Virtual host" help={`The file has ${vhosts.length}, and a solution takes one.`}>
          {(control) => (
            <Select {...control} value={vhost ?? ""} onChange={setVhost}>
              {needsVhost && <option value="">Choose one…</option>}
              {vhosts.map(({ name, objects }) => (
                <option key={name} value={name}>
                  {name} ({counted(objects, "object")})
                </option>
              ))}
            </Select>
          )}
        </Field>
      )}
      {isNamed && (
        <div className="import-target">
          {solutions.length > 0 && (
            <Field label="Import into">
              {(control) => (
                <Select {...control} value={into} onChange={setInto}>
                  <option value="">A solution named…</option>
                  {solutions.map(({ id, name }) => (
                    <option key={id} value={name}>
                      {name}
                    </option>
                  ))}
                </Select>
              )}
            </Field>
          )}
          {into === "" && (
            <TextField
              label="Name"
              placeholder={report.outcome?.name}
              error={isNameRefused ? sentence(error) : undefined}
              value={typed ?? report.outcome?.name ?? ""}
              onChange={setTyped}
            />
          )}
        </div>
      )}
      {error && !isNameRefused && <ErrorNotice error={error} />}
      {report && !error && !needsVhost && !(checking && vhosts.length > 1 && !report.outcome) && (
        <ImportReport report={report} />
      )}
    </FormDialog>
  );
}
