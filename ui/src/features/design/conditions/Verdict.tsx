import { Circle, CircleAlert, CircleCheck, CircleMinus, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { ConditionRow, Verdict } from "../../../api/generated";
import { Few } from "../../../components/Few";
import { capital, fullStop } from "../../../components/format";
import "./conditions.css";

const MARKS: Record<Verdict, [LucideIcon, className: string, label: string]> = {
  holds: [CircleCheck, "text-good", "Holds"],
  fails: [CircleMinus, "muted", "Does not hold"],
  unreadable: [TriangleAlert, "text-warning", "Cannot be read"],
  invalid: [CircleAlert, "text-bad", "Not valid"],
};

export function VerdictMark({ verdict }: { verdict: Verdict | null | undefined }): ReactElement {
  if (!verdict) return <Circle className="verdict none" />;
  const [Icon, className, label] = MARKS[verdict];
  return <Icon className={`verdict ${className}`} role="img" aria-label={label} />;
}

/** What a leaf read from the sample, or why it could not. */
export function Finding({ row }: { row: ConditionRow }): ReactElement | null {
  if (row.problem) {
    return (
      <span className={row.verdict === "invalid" ? "text-bad" : "text-warning"}>
        {fullStop(capital(row.problem))}
      </span>
    );
  }
  if (row.verdict === null) return null;
  return (
    <span className="muted">
      {row.found.length === 0 ? "Not in the sample" : "Found "}
      <span className="mono">{row.found.map((text) => text || '""').join(", ")}</span>
      {row.decisive && <strong className="decisive"> · decides</strong>}
    </span>
  );
}

/** A condition as rows to read, each with its verdict on a sample if there is one. */
export function VerdictRows({ rows }: { rows: ConditionRow[] }): ReactElement {
  return (
    <Few
      className="verdict-rows"
      label="rows"
      items={rows}
      text={({ text }) => text}
      pinned={(row) => row.decisive}
    >
      {(row, index) => {
        const isLeaf = (rows[index + 1]?.path.length ?? 0) <= row.path.length;
        return (
          <li key={row.path.join()} style={{ paddingLeft: Math.min(row.path.length, 8) * 14 }}>
            {row.verdict && <VerdictMark verdict={row.verdict} />}
            <span className="grow">
              <span className={isLeaf ? "mono" : "branch-word"}>{row.text}</span>{" "}
              {isLeaf && <Finding row={row} />}
            </span>
          </li>
        );
      }}
    </Few>
  );
}
