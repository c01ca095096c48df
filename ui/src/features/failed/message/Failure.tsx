import type { ReactElement, ReactNode } from "react";
import type { FailedRow } from "../../../api/generated";
import { age, count, moment } from "../../../components/format";
import { Clipped, Facts } from "../../../components/message/Facts";
import { useNow } from "../../../components/time";
import { explanation, isUndelivered, reasonText } from "../reasons";

/** What a peeked message has too. */
type Failed = Pick<FailedRow, "reason" | "exception_type" | "error" | "attempts"> &
  Pick<FailedRow, "origin_queue" | "origin_note"> &
  Partial<Pick<FailedRow, "party" | "origin_candidates">> & { failed_at: number | null };

/** Why, where and when: what stays in sight above every part of a message. */
export function Failure({ failed }: { failed: Failed }): ReactElement {
  const { reason, exception_type, error, attempts, failed_at, party } = failed;
  const now = useNow();
  const isRemoved = reason === "removed";
  const lines = error?.split("\n") ?? [];
  const why = explanation(reason);
  const when = failed_at !== null && (
    <>
      {moment(failed_at)} <span className="muted">· {age(failed_at, now)}</span>
    </>
  );

  return (
    <>
      <section className={`error-chain ${isRemoved ? "tone-neutral" : "tone-bad"}`} aria-label="Error">
        <h3 className={exception_type ? "mono" : undefined}>{exception_type ?? reasonText(reason)}</h3>
        {lines[0] && (
          <p>
            <Clipped text={lines[0]} />
          </p>
        )}
        {lines.length > 1 && (
          <p className="error-causes">
            <Clipped text={lines.slice(1).join("\n")} />
          </p>
        )}
        {why && <p className="muted">{why}</p>}
      </section>
      <Facts
        facts={[
          [isUndelivered(failed) ? "Sent by" : "Party", party ?? null],
          [isRemoved ? "Waited in" : "Failed in", isUndelivered(failed) ? null : origin(failed)],
          [isRemoved ? "Moved at" : "Failed at", when || null],
          ["Attempts", attempts === null ? null : count(attempts)],
        ]}
      />
    </>
  );
}

function origin({ reason, origin_queue, origin_note, origin_candidates = [] }: Failed): ReactNode {
  const unknown = origin_candidates.length > 0 ? `One of ${origin_candidates.join(", ")}` : "Not recorded";
  return (
    <>
      <Clipped text={origin_queue ?? (reason === "unroutable" ? "No queue took it" : unknown)} />
      {origin_note && <p className="muted">{origin_note}</p>}
    </>
  );
}
