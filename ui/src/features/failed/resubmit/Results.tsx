import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { ItemOutcome, ResubmitJob } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Badge, type Tone } from "../../../components/Badge";
import { IconButton } from "../../../components/Button";
import { count, counted } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { Segmented } from "../../../components/Segmented";
import { ErrorState, LoadingState } from "../../../components/State";
import { settled } from "./jobs";

const PAGE = 500;

const OUTCOMES: Record<ItemOutcome, { label: string; tone: Tone; about?: string }> = {
  sent: { label: "Sent", tone: "good" },
  refused: { label: "Not sent", tone: "bad" },
  unknown: { label: "Unknown", tone: "warning", about: "Its queue may have it. Open it to decide." },
  skipped: { label: "Skipped", tone: "neutral", about: "Something else dealt with it first." },
  waiting: { label: "Waiting", tone: "neutral" },
};

type Props = { job: ResubmitJob; onOpen: (id: number) => void };

/** What became of each message of a resubmit. */
export function Results({ job, onOpen }: Props): ReactElement {
  const [wanted, setPlace] = useState<{ outcome: ItemOutcome | "all"; page: number }>({
    outcome: "all",
    page: 0,
  });
  const counts = { ...job, all: job.total, waiting: job.total - settled(job) };
  const outcome = counts[wanted.outcome] > 0 ? wanted.outcome : "all";
  const total = counts[outcome];
  const page = Math.max(0, Math.min(wanted.page, Math.ceil(total / PAGE) - 1));
  const { data, error, retry } = useReading(
    "resubmit.show",
    { id: job.id, outcome: outcome === "all" ? undefined : outcome, limit: PAGE, offset: page * PAGE },
    { version: settled(job) + job.failed_again, keep: true },
  );
  const present = (Object.keys(OUTCOMES) as ItemOutcome[]).filter((name) => counts[name] > 0);
  const turn = (by: number) => () => setPlace({ outcome, page: page + by });

  return (
    <>
      <div className="row results-tools">
        {present.length > 1 && (
          <Segmented<ItemOutcome | "all">
            label="Outcome"
            value={outcome}
            options={[
              { value: "all", label: "All" },
              ...present.map((value) => ({
                value,
                label: `${OUTCOMES[value].label} ${count(counts[value])}`,
              })),
            ]}
            onChange={(next) => setPlace({ outcome: next, page: 0 })}
          />
        )}
        <span className="grow" />
        {total > PAGE && (
          <>
            <span className="muted">
              {count(page * PAGE + 1)}–{count(Math.min(total, (page + 1) * PAGE))} of{" "}
              {counted(total, "message")}
            </span>
            <IconButton icon={ChevronLeft} label="Previous page" disabled={page === 0} onClick={turn(-1)} />
            <IconButton
              icon={ChevronRight}
              label="Next page"
              disabled={(page + 1) * PAGE >= total}
              onClick={turn(1)}
            />
          </>
        )}
      </div>
      {error && <ErrorState error={error} onRetry={retry} />}
      {!error && !data && <LoadingState>Reading the results</LoadingState>}
      {!error && data && (
        <LongList key={`${outcome} ${page}`} label="Results" items={data.results} rowHeight={33}>
          {({ id, outcome: became, error: why, failed_again }) => (
            <div className="result">
              <button type="button" className="text-link" onClick={() => onOpen(id)}>
                Message {id}
              </button>
              <Badge tone={OUTCOMES[became].tone}>{OUTCOMES[became].label}</Badge>
              <p className="muted sentence">
                {why ?? OUTCOMES[became].about}
                {failed_again !== null && (
                  <>
                    Failed again as{" "}
                    <button type="button" className="text-link" onClick={() => onOpen(failed_again)}>
                      message {failed_again}
                    </button>
                  </>
                )}
              </p>
            </div>
          )}
        </LongList>
      )}
    </>
  );
}
