import { Eraser } from "lucide-react";
import { type ReactElement, useState } from "react";
import { isStream } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { QueueRow } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { HealthBadge } from "../../../components/HealthBadge";
import { LoadingState } from "../../../components/State";
import { Charts } from "../charts/Charts";
import { chartsOf, numbersOf } from "../charts/catalogue";
import { Detail, Gone, Trouble } from "../Detail";
import { showTab } from "../desk";
import { Stale } from "../freshness";
import { EndpointActivity } from "../health/EndpointActivity";
import { PurgeDialog } from "../PurgeDialog";
import { seedOf } from "../roles";
import { QueueMarks } from "./QueueMarks";
import { QueueSummary } from "./QueueSummary";

type Props = { target: Target; guard: string | null; name: string };

export function QueuePage({ target, guard, name }: Props): ReactElement {
  const reading = useReading("queues.show", { ...target, queue: name }, { every: 2000 });
  const isGone = reading.error?.code === "not_found";
  const detail = isGone ? undefined : reading.data;
  const queue = detail?.queue;
  const [purging, setPurging] = useState<QueueRow | null>(null);
  if (!detail && !reading.error) return <LoadingState>Reading {name}</LoadingState>;

  const seed = queue ? seedOf(queue) : { source: "queue" as const, entity: name };
  const type = queue?.queue_type ?? "classic";
  const empty = {
    utilisation:
      type === "classic"
        ? "It has had no consumer in this range"
        : `Not applicable to a ${type === "stream" ? type : `${type} queue`}`,
    fill: queue?.fill === null ? "This queue has no bound" : undefined,
  };
  return (
    <Detail
      parent="Queues"
      name={name}
      seed={seed}
      onBack={() => showTab(target, "queues")}
      badges={
        queue && (
          <>
            <HealthBadge state={reading.error ? "unknown" : queue.health} />
            <QueueMarks queue={queue} />
          </>
        )
      }
      actions={
        <Button
          needs="queues.purge"
          icon={Eraser}
          disabled={!queue || isStream(queue) || reading.error !== undefined}
          title={queue && isStream(queue) ? "A stream cannot be purged" : undefined}
          onClick={() => setPurging(queue ?? null)}
        >
          Purge…
        </Button>
      }
      notice={isGone ? <Gone source="queue" /> : <Stale target={target} reading={reading} />}
    >
      {queue && <Trouble target={target} endpoint={{ kind: "queue", name }} />}
      {detail && <QueueSummary detail={detail} />}
      <Charts
        target={target}
        charts={chartsOf("queue", name)}
        present={queue ? { ...numbersOf(queue), dead_letters: queue.dead_lettered } : {}}
        seed={seed}
        empty={queue && empty}
      />
      {queue && <EndpointActivity target={target} guard={guard} endpoint={{ kind: "queue", name }} />}
      {purging && (
        <PurgeDialog target={target} guard={guard} queues={[purging]} onClose={() => setPurging(null)} />
      )}
    </Detail>
  );
}
