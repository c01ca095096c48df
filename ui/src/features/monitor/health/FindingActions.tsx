import { BellPlus, ChartLine, CircleAlert, Eraser, type LucideIcon, Rocket } from "lucide-react";
import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { FindingKind, HealthEvent, Metric, QueueRow, Source } from "../../../api/generated";
import { recall } from "../../../api/readings";
import { Button, IconButton } from "../../../components/Button";
import { isBrokerWide } from "../../../components/findings";
import { useJumps } from "../../../components/jumps";
import type { Needs } from "../../../components/rights";
import { failuresOf, seedOf } from "../roles";

type Props = {
  target: Target;
  finding: HealthEvent;
  /** Only the likeliest action, and the alert as an icon. */
  brief?: boolean;
  onPurge: (queue: string) => void;
};

type Action = Needs & { label: string; icon: LucideIcon; run: () => void };

const ALERT = "Make an alert…";

/** Where the form of a new alert starts, for one that would tell of the same again. */
const METRICS: Partial<Record<FindingKind, Metric>> = {
  connections_blocked: "blocked",
  memory_alarm: "memory_alarm",
  disk_alarm: "disk_alarm",
  senders_refused: "fill",
  queue_full: "fill",
  memory_high: "memory",
  disk_low: "disk",
  queue_filling: "fill",
  queue_growing: "growth",
  node_down: "offline",
  link_down: "ready",
  link_refused: "ready",
  stuck: "unconsumed",
  no_consumer: "unconsumed",
  stalled: "unacked",
  failures: "new_failures",
  retrying: "retrying",
  unroutable: "rate_in",
  descriptors_high: "file_descriptors",
  drift: "drift",
};

export function FindingActions({ target, finding, brief, onPurge }: Props): ReactElement {
  const { showFailed, showDeploy, showFigures, makeAlert } = useJumps();
  const { kind, cause, party, queue } = finding;
  const [source, entity] = figuresOf(finding);
  const row = (): QueueRow | undefined =>
    recall("queues.list", target)?.queues.find(({ name }) => name === queue);

  function openFailed(): void {
    const known = row();
    showFailed(known ? failuresOf(known) : party === null ? undefined : { party });
  }

  function alert(): void {
    const known = source === "queue" && row();
    makeAlert({ ...(known ? seedOf(known) : { source, entity: entity || null }), metric: METRICS[kind] });
  }

  const actions: Array<Action | false> = [
    (kind === "failures" || cause === "dead_letters") && {
      label: "Failed messages",
      icon: CircleAlert,
      run: openFailed,
    },
    (kind === "drift" || kind === "queue_missing" || cause === "no_route") && {
      label: "Deploy",
      icon: Rocket,
      run: showDeploy,
    },
    { label: "Figures", icon: ChartLine, run: () => showFigures(source, entity) },
    // An alarm only suspects its queue, whose own page can purge it after a look.
    queue !== null &&
      !isBrokerWide(finding) && {
        label: "Purge…",
        icon: Eraser,
        needs: "queues.purge",
        run: () => onPurge(queue),
      },
    { label: ALERT, icon: BellPlus, run: alert },
  ];
  return (
    <div className="finding-actions">
      {actions
        .filter((action) => action !== false)
        .slice(0, brief ? 1 : undefined)
        .map(({ label, icon, needs, run }) => (
          <Button key={label} className="button plain small" icon={icon} needs={needs} onClick={run}>
            {label}
          </Button>
        ))}
      {brief && <IconButton icon={BellPlus} label={ALERT} onClick={alert} />}
    </div>
  );
}

function figuresOf(finding: HealthEvent): [Source, string] {
  const { node, queue, exchange } = finding;
  if (node !== null) return ["node", node];
  if (queue !== null && !isBrokerWide(finding)) return ["queue", queue];
  return exchange === null ? ["broker", ""] : ["exchange", exchange];
}
