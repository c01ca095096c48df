import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Diagnostic } from "../api/generated";
import { fullStop } from "./format";

type Props = { diagnostics: Diagnostic[]; onOpen?: (diagnostic: Diagnostic) => void };

export function Diagnostics({ diagnostics, onOpen }: Props): ReactElement {
  return (
    <ul className="diagnostics">
      {diagnostics.map((diagnostic) => (
        <li key={JSON.stringify(diagnostic)}>
          {onOpen ? (
            <button type="button" className="diagnostic" onClick={() => onOpen(diagnostic)}>
              <DiagnosticLine {...{ diagnostic }} />
            </button>
          ) : (
            <div className="diagnostic">
              <DiagnosticLine {...{ diagnostic }} />
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}

export function DiagnosticLine({
  diagnostic: { severity, message, hint, line, element },
}: {
  diagnostic: Diagnostic;
}): ReactElement {
  return (
    <>
      {severity === "error" ? (
        <CircleAlert className="text-bad" role="img" aria-label="Error" />
      ) : (
        <TriangleAlert className="text-warning" role="img" aria-label="Warning" />
      )}
      <span className="grow">
        {fullStop(message)} {hint && <span className="muted">{hint}</span>}
      </span>
      <span className="diagnostic-place">
        {line !== null ? `Line ${line}` : "name" in element && element.name}
      </span>
    </>
  );
}
