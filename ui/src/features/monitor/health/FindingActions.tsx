import { BellPlus, ChartLine, CircleAlert, Eraser, type LucideIcon, Rocket } from "lucide-react";
import type { ReactElement } from "react";
import type { FindingKind, HealthEvent, Metric, Source } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { isBrokerWide } from "../../../components/findings";
import { useJumps } from "../../../components/jumps";

type Props = {
  finding: HealthEvent;
  /** Only the likeliest action. */
  brief?: boolean;
  onPurge: (queue: string) => void;
};

type Action = { label: string; icon: LucideIcon; run: () => void };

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
};

export function FindingActions({ finding, brief, onPurge }: Props): ReactElement {
  const { showFailed, showDeploy, showFigures, makeAlert } = useJumps();
  const { kind, cause, party, topic, queue } = finding;
  const [source, entity] = figuresOf(finding);
  const failures =
    party !== null ? { party } : kind === "failures" && topic === null && queue ? { queue } : undefined;

  const actions: Array<Action | false> = [
    (kind === "failures" || cause === "dead_letters") && {
      label: "Failed messages",
      icon: CircleAlert,
      run: () => showFailed(failures),
    },
    (kind === "drift" || kind === "queue_missing") && { label: "Deploy", icon: Rocket, run: showDeploy },
    { label: "Figures", icon: ChartLine, run: () => showFigures(source, entity) },
    queue !== null && { label: "Purge…", icon: Eraser, run: () => onPurge(queue) },
    {
      label: "Make an alert…",
      icon: BellPlus,
      run: () => makeAlert({ source, entity: entity || null, metric: METRICS[kind] }),
    },
  ];
  return (
    <div className="finding-actions">
      {actions
        .filter((action) => action !== false)
        .slice(0, brief ? 1 : undefined)
        .map(({ label, icon, run }) => (
          <Button key={label} className="button plain small" icon={icon} onClick={run}>
            {label}
          </Button>
        ))}
    </div>
  );
}

function figuresOf(finding: HealthEvent): [Source, string] {
  const { node, queue, exchange } = finding;
  if (node !== null) return ["node", node];
  if (queue !== null && !isBrokerWide(finding)) return ["queue", queue];
  return exchange === null ? ["broker", ""] : ["exchange", exchange];
}
