import { Unplug } from "lucide-react";
import type { ReactElement } from "react";
import { refreshBroker } from "../../../api/broker";
import { needsPassword, type Target } from "../../../api/client";
import type { ApiError, Health, HealthState } from "../../../api/generated";
import { FINDING_TITLES, foremost, nextTry } from "../../../components/findings";
import { age, count, counted, moment, sentence } from "../../../components/format";
import { HEALTH } from "../../../components/HealthBadge";
import { Remedy } from "../../../components/State";
import { useNow } from "../../../components/time";

type Props = { target: Target; health: Health; error: ApiError | undefined };

const VERDICTS: Record<HealthState, string> = {
  unknown: "is not known yet",
  idle: "is idle",
  running: "is running",
  degraded: "is degraded",
  failed: "is failing",
};

const WORST_FIRST: HealthState[] = ["failed", "degraded", "running", "idle", "unknown"];

export function Verdict({ target, health, error }: Props): ReactElement {
  const trouble = error ?? health.offline?.error;
  if (trouble) return <OfflineVerdict target={target} health={health} error={trouble} />;

  const { tone, icon: Icon } = HEALTH[health.state];
  const first = foremost(health.findings);
  const others = health.finding_count - 1;
  return (
    <section className="verdict-bar" aria-label="Verdict">
      <span className={`state-icon tone-${tone}`}>
        <Icon />
      </span>
      <div className="grow" role="status">
        <h2 className="truncate">
          {target.group} {VERDICTS[health.state]}
        </h2>
        <p className="muted truncate">
          {first ? FINDING_TITLES[first.kind] : "Nothing is wrong"}
          {others > 0 && `, and ${counted(others, "more finding")}`}
        </p>
      </div>
      <ul className="verdict-tally" aria-label="Endpoints by state">
        {WORST_FIRST.map((state) => {
          const total = health.endpoints.filter((endpoint) => endpoint.state === state).length;
          const { word, tone, icon: Icon } = HEALTH[state];
          return (
            total > 0 && (
              <li key={state} className={`tone-${tone}`}>
                <Icon />
                <strong>{count(total)}</strong> {word.toLowerCase()}
              </li>
            )
          );
        })}
      </ul>
    </section>
  );
}

function OfflineVerdict({ target, health: { offline }, error }: Props & { error: ApiError }): ReactElement {
  const now = useNow();
  return (
    <section className="verdict-bar offline" aria-label="Verdict">
      <span className="state-icon tone-bad">
        <Unplug />
      </span>
      <div className="grow">
        <h2 role="status">
          {target.group} {offline ? "is offline" : "cannot be read"}
        </h2>
        {offline && (
          <p className="muted">
            Since {moment(offline.since)} ({age(offline.since, now)})
            {!needsPassword(error) && ` · ${nextTry(offline.retry_at, now)}`}
          </p>
        )}
        <p>{sentence(error)}</p>
      </div>
      <Remedy error={error} target={target} onRetry={refreshBroker} />
    </section>
  );
}
