import { CircleAlert, Eraser } from "lucide-react";
import type { ReactElement } from "react";
import { isStream } from "../../../api/broker";
import type { QueueRow } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { Few } from "../../../components/Few";
import { count, counted } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { Name } from "../cells";
import { failuresOf } from "../roles";

type Props = { queues: QueueRow[]; onPurge: (queue: QueueRow) => void };

export function EndpointQueues({ queues, onPurge }: Props): ReactElement {
  const { showFigures, showFailed } = useJumps();
  return (
    <section className="endpoint-section" aria-label="Queues">
      <h3>
        Queues <span className="muted">{count(queues.length)}</span>
      </h3>
      <Few label="queues" className="endpoint-list" items={queues} text={({ name }) => name}>
        {(queue) => (
          <li key={queue.name} className="row">
            <div className="grow">
              <Name name={queue.name} onClick={() => showFigures("queue", queue.name)} />
              <p className="muted">{figuresOf(queue)}</p>
            </div>
            {isCounted(queue) && Boolean(queue.dead_lettered) && (
              <button type="button" className="badge tone-bad" onClick={() => showFailed(failuresOf(queue))}>
                <CircleAlert />
                {count(queue.dead_lettered)} failed
              </button>
            )}
            {!isStream(queue) && (
              <IconButton
                needs="queues.purge"
                icon={Eraser}
                label={`Purge ${queue.name}…`}
                onClick={() => onPurge(queue)}
              />
            )}
          </li>
        )}
      </Few>
    </section>
  );
}

/** A party's dead-letter queue would repeat the count of the queue beside it. */
function isCounted({ purpose, owner }: QueueRow): boolean {
  return purpose === "work" || owner?.role !== "dead_letters";
}

function figuresOf({ purpose, ready, unacked, consumers, fill }: QueueRow): string {
  const parts = [
    `${count(ready)} ready`,
    unacked !== null && unacked > 0 && `${count(unacked)} in hand`,
    purpose === "work" && consumers !== null && counted(consumers, "consumer"),
    fill !== null && fill >= 1 && `${Math.round(fill)}% full`,
  ];
  return parts.filter(Boolean).join(" · ");
}
