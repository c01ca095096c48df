import type { ReactElement, ReactNode } from "react";
import type { QueueDetail } from "../../../api/generated";
import { bytes, counted, figure, lapse, rate, UNKNOWN } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { Facts } from "../../../components/message/Facts";
import { Name } from "../cells";
import { Meter } from "../Meter";
import { DeadLettered } from "./columns";

/** Where a queue is heading, what bounds it, and where its failures go. */
export function QueueSummary({ detail }: { detail: QueueDetail }): ReactElement {
  const { queue, facts } = detail;
  const { owner, fill } = queue;
  const { showFigures, showHealth } = useJumps();
  const link = (name: string): ReactElement => (
    <Name key={name} name={name} from={owner?.topic} onClick={() => showFigures("queue", name)} />
  );
  const endpoint = (kind: "topic" | "party", name: string | null | undefined): ReactNode =>
    name ? <Name name={name} onClick={() => showHealth({ kind, name })} /> : null;
  const bounds = [
    facts.max_length !== null && counted(facts.max_length, "message"),
    facts.max_bytes !== null && bytes(facts.max_bytes),
  ].filter(Boolean);

  return (
    <div className="monitor-panels">
      <section aria-label="Outlook">
        <h3>{outlook(detail)}</h3>
        {fill !== null && <Meter label="Fill" share={fill / 100} text={figure(fill, "percent")} />}
        <Facts
          className="monitor-facts"
          facts={[
            [
              "Depth change",
              `${queue.growth !== null && queue.growth >= 0.05 ? "+" : ""}${rate(queue.growth)}`,
            ],
            ["Bound", bounds.length > 0 ? bounds.join(", or ") : "None"],
            [
              "When full",
              bounds.length === 0
                ? null
                : facts.rejects
                  ? "Refuses new messages"
                  : "Drops the oldest messages",
            ],
          ]}
        />
      </section>
      <section aria-label="Retries and dead letters">
        <h3>Retries and dead letters</h3>
        <Facts
          className="monitor-facts"
          facts={[
            ["Failed", <DeadLettered key="failed" queue={queue} />],
            ["Retry queue", facts.retry_queue === null ? "None" : link(facts.retry_queue)],
            [
              "Dead letters to",
              facts.dead_letter_queues.length === 0 ? "No queue" : facts.dead_letter_queues.map(link),
            ],
          ]}
        />
      </section>
      <section aria-label="Properties">
        <h3>
          {[
            queue.durable ? "Durable" : "Transient",
            queue.queue_type,
            queue.queue_type !== "stream" && "queue",
          ]
            .filter(Boolean)
            .join(" ")}
        </h3>
        <Facts
          className="monitor-facts"
          facts={[
            ["Topic", endpoint("topic", owner?.topic)],
            ["Party", endpoint("party", owner?.party)],
            ["State", queue.state ?? UNKNOWN],
            [
              "Node",
              facts.node === null ? null : (
                <Name key="node" name={facts.node} onClick={() => showFigures("node", facts.node ?? "")} />
              ),
            ],
            [
              "Policy",
              facts.policy && (
                <span key="policy" className="monitor-tail truncate" title={facts.policy}>
                  <bdi dir="ltr">{facts.policy}</bdi>
                </span>
              ),
            ],
          ]}
        />
      </section>
    </div>
  );
}

function outlook({ queue: { total, growth, fill }, drains_in, fills_in }: QueueDetail): string {
  if (fills_in !== null) return `Full in about ${estimate(fills_in)}`;
  if (drains_in !== null) return `Drained in about ${estimate(drains_in)}`;
  if (fill !== null && fill >= 100) return "Full";
  if (total === 0) return "Empty";
  if (growth === null) return "No estimate yet";
  return growth > 0 ? "Growing" : "Neither draining nor filling";
}

/** Seconds would claim a precision that the pace does not have. */
function estimate(seconds: number): string {
  return lapse(seconds < 90 ? Math.max(1, seconds) : Math.round(seconds / 60) * 60);
}
