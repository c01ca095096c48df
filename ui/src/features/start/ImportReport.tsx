import { ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import type { FileFormat, FileReport, ImportOutcome } from "../../api/generated";
import { Diagnostics } from "../../components/Diagnostics";
import { counted } from "../../components/format";
import { LeftOutList } from "../../components/LeftOutList";
import { Notice } from "../../components/Notice";

export const FORMATS: Record<FileFormat, string> = {
  toml: "Solution file",
  definitions: "RabbitMQ definitions",
  asyncapi: "AsyncAPI",
};

/** What importing a file would save, or why it cannot be imported. */
export function ImportReport({ report }: { report: FileReport }): ReactElement {
  const { format, outcome, diagnostics, left_out } = report;
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const warnings = diagnostics.filter(({ severity }) => severity !== "error");
  if (!outcome) {
    return (
      <Notice tone="bad" title={`The file has ${counted(errors.length, "error")}, so it cannot be imported`}>
        <Diagnostics diagnostics={errors} />
      </Notice>
    );
  }
  return (
    <>
      {outcome.exists ? (
        <Notice tone="warning" title={`${outcome.name} exists, and gets a new revision`}>
          <p>
            {MERGES[format]} It will have {contents(outcome)}. Its history keeps what it has now.
          </p>
        </Notice>
      ) : (
        <Notice tone="accent" title={`A new solution, ${outcome.name}`}>
          <p>
            It will have {contents(outcome)}.
            {format !== "toml" && " Its one group is Local, a private broker on this computer."}
          </p>
        </Notice>
      )}
      {warnings.length > 0 && (
        <details className="disclosure import-warnings">
          <summary>
            <ChevronRight /> {counted(warnings.length, "warning")}
          </summary>
          <Diagnostics diagnostics={warnings} />
        </details>
      )}
      <LeftOutList items={left_out} />
    </>
  );
}

const MERGES: Record<FileFormat, string> = {
  toml: "The file replaces its whole design.",
  definitions: "The file replaces its plain exchanges, queues, bindings and policies. The rest stays.",
  asyncapi: "The file's topics and party are added to what it has.",
};

const list = new Intl.ListFormat("en-GB");

function contents({ topics, parties, exchanges, queues, bindings, policies }: ImportOutcome): string {
  const all: Array<[number, string, string?]> = [
    [topics, "topic"],
    [parties, "party", "parties"],
    [exchanges, "exchange"],
    [queues, "queue"],
    [bindings, "binding"],
    [policies, "policy", "policies"],
  ];
  return (
    list.format(all.filter(([times]) => times > 0).map((it) => counted(...it))) || "no topics or objects"
  );
}
