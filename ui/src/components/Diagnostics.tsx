import { CircleAlert, TriangleAlert } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Diagnostic } from "../api/generated";
import { fullStop } from "./format";
import { ShowMore } from "./ShowMore";

type Props = { diagnostics: Diagnostic[]; onOpen?: (diagnostic: Diagnostic) => void };

const PAGE = 100;

export function Diagnostics({ diagnostics, onOpen }: Props): ReactElement {
  const [limit, setLimit] = useState(PAGE);
  return (
    <ul className="diagnostics">
      {diagnostics.slice(0, limit).map((diagnostic, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two may be alike in everything, and the rows hold no state
        <li key={index}>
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
      {diagnostics.length > limit && (
        <li className="diagnostics-more">
          <ShowMore hidden={diagnostics.length - limit} step={PAGE} onMore={() => setLimit(limit + PAGE)} />
        </li>
      )}
    </ul>
  );
}

export function DiagnosticLine({
  diagnostic: { severity, message, hint, line, element },
}: {
  diagnostic: Pick<Diagnostic, "severity" | "message" | "hint" | "line" | "element">;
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
