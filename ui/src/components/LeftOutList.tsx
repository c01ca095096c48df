import { ChevronRight } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import type { LeftOut } from "../api/generated";
import { Few } from "./Few";
import { count, fullStop } from "./format";
import "./left-out.css";

/** What an import or an adoption does not carry over. Thousands may share a reason, so each reason is given once. */
export function LeftOutList({ items }: { items: LeftOut[] }): ReactElement | null {
  const reasons = useMemo(() => {
    const byReason = new Map<string, string[]>();
    for (const { what, why } of items) {
      if (!byReason.get(why)?.push(what)) byReason.set(why, [what]);
    }
    return [...byReason];
  }, [items]);
  if (items.length === 0) return null;

  return (
    <section className="left-out" aria-label="Left out">
      <h3>
        Left out <span className="muted">{count(items.length)}</span>
      </h3>
      <Few label="reasons" items={reasons} text={([why, all]) => `${why} ${all.join(" ")}`}>
        {([why, all]) => (
          <li key={why}>
            {all.length <= NAMED ? (
              <p>{all.join(", ")}</p>
            ) : (
              <details className="disclosure">
                <summary>
                  <ChevronRight />
                  {all[0]} and {count(all.length - 1)} more
                </summary>
                <Few label="names" items={all} text={(what) => what}>
                  {(what, index) => <li key={index}>{what}</li>}
                </Few>
              </details>
            )}
            <p className="muted">{fullStop(why)}</p>
          </li>
        )}
      </Few>
    </section>
  );
}

const NAMED = 3;
