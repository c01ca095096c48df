import { CircleDashed, Copy } from "lucide-react";
import type { ReactElement } from "react";
import type { FailedFilter, FailedSummary } from "../../../api/generated";
import { count, counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";

type Props = { summary: FailedSummary; filter: FailedFilter; onShow: (filter: FailedFilter) => void };

/** Leads to the messages that are left for a person to decide on. */
export function Attention({
  summary: { unknown, possible_duplicates },
  filter,
  onShow,
}: Props): ReactElement {
  return (
    <>
      {unknown > 0 && filter.status !== "unknown" && (
        <button type="button" className="badge tone-warning" onClick={() => onShow({ status: "unknown" })}>
          <CircleDashed />
          {count(unknown)} of unknown outcome
        </button>
      )}
      {possible_duplicates > 0 && !filter.duplicates && (
        <button type="button" className="badge tone-neutral" onClick={() => onShow({ duplicates: true })}>
          <Copy />
          {counted(possible_duplicates, "possible duplicate")}
        </button>
      )}
    </>
  );
}

export function Advice({ filter }: { filter: FailedFilter }): ReactElement | undefined {
  if (filter.status === "unknown") {
    return (
      <Notice
        tone="warning"
        title="A resubmit was cut short, or reached only some queues, so these may have arrived"
      >
        <p>
          Mark those that arrived as resolved, and resubmit the rest. Without this filter, “Resubmit all”
          leaves them out.
        </p>
      </Notice>
    );
  }
  if (!filter.duplicates) return undefined;
  return (
    <Notice
      tone="neutral"
      title="These came again after a crash, looking just like messages that were stored"
    >
      <p>They have no message id to tell by, so both were kept. Discard those that are copies.</p>
    </Notice>
  );
}
