import { Check, CircleAlert, Clock, type LucideIcon, Minus, RotateCw } from "lucide-react";
import type { ReactElement } from "react";
import { useAction } from "../../../api/action";
import { asApiError, call, type Target } from "../../../api/client";
import type { Delivery } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Badge, type Tone } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { count, counted, fullStop } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { ErrorState, LoadingState } from "../../../components/State";
import { toastError } from "../../../components/Toasts";
import { useNow } from "../../../components/time";
import { DESKTOP } from "../editing";
import { refreshAlerts } from "../readings";
import { Ago, plainName, Until } from "../words";

const LIMIT = 200;

export function Deliveries({ target, undelivered }: { target: Target; undelivered: number }): ReactElement {
  const { data, error, retry } = useReading("delivery.list", { ...target, limit: LIMIT }, { every: 3000 });
  const { busy, run } = useAction();
  const all = data?.deliveries ?? [];
  const stuck = all.filter(isStuck);
  const actOnAll = (dismiss: boolean): Promise<void> => run(() => attend(target, stuck, dismiss));

  function body(): ReactElement {
    if (!data)
      return error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : (
        <LoadingState>Reading deliveries</LoadingState>
      );
    if (data.deliveries.length === 0)
      return <p className="alerts-none">No notification has been sent for {target.group} yet.</p>;
    return (
      <LongList label="Deliveries" items={[...stuck, ...all.filter((it) => !isStuck(it))]} rowHeight={57}>
        {(delivery) => (
          <DeliveryRow
            key={delivery.id}
            {...{ target, delivery }}
            isHeld={stuck.some((it) => holdsUp(it, delivery))}
          />
        )}
      </LongList>
    );
  }

  return (
    <section className="page alerts-deliveries" aria-label="Deliveries">
      <div className="alerts-bar">
        <h2>Deliveries</h2>
        {undelivered > 0 && <span className="text-bad">{count(undelivered)} not arrived</span>}
        {data?.deliveries.length === LIMIT && <span className="muted">The first {LIMIT} are listed</span>}
        <span className="grow" />
        {stuck.length > 1 && (
          <div className="row">
            <Button
              className="button plain small"
              icon={RotateCw}
              disabled={busy}
              needs="delivery.retry"
              onClick={() => actOnAll(false)}
            >
              Retry all
            </Button>
            <Button
              className="button quiet small"
              disabled={busy}
              needs="delivery.retry"
              onClick={() => actOnAll(true)}
            >
              Dismiss all
            </Button>
          </div>
        )}
      </div>
      {body()}
    </section>
  );
}

function isStuck({ state, error }: Delivery): boolean {
  return state === "failed" || (state === "pending" && error !== null);
}

function holdsUp(earlier: Delivery, later: Delivery): boolean {
  const isWaiting = earlier.state === "pending" && later.state === "pending";
  return (
    isWaiting && earlier.id < later.id && earlier.rule === later.rule && earlier.channel === later.channel
  );
}

/** The oldest first, so that a recovery does not arrive before its alert. A channel that fails is not tried further. */
async function attend(target: Target, deliveries: Delivery[], dismiss: boolean): Promise<void> {
  const failing = new Set<string>();
  for (const { id, channel } of deliveries.toSorted((a, b) => a.id - b.id)) {
    if (failing.has(channel)) continue;
    await call("delivery.retry", { ...target, id, dismiss }).catch((error) => {
      // One that was sent meanwhile is no longer there to be tried.
      if (asApiError(error).code === "not_found") return;
      failing.add(channel);
      toastError(error);
    });
  }
  await refreshAlerts();
}

const STATES: Record<Delivery["state"] | "retrying", { label: string; tone: Tone; icon: LucideIcon }> = {
  pending: { label: "Waiting", tone: "neutral", icon: Clock },
  retrying: { label: "Retrying", tone: "warning", icon: RotateCw },
  sent: { label: "Sent", tone: "good", icon: Check },
  failed: { label: "Given up", tone: "bad", icon: CircleAlert },
  dismissed: { label: "Dismissed", tone: "neutral", icon: Minus },
};

type RowProps = { target: Target; delivery: Delivery; isHeld: boolean };

function DeliveryRow({ target, delivery, isHeld }: RowProps): ReactElement {
  const { state, error, attempts } = delivery;
  const { busy, run } = useAction();
  const isRetrying = state === "pending" && error !== null;
  const { label, tone, icon } = STATES[isRetrying ? "retrying" : state];
  const act = (dismiss: boolean): Promise<void> => run(() => attend(target, [delivery], dismiss));

  return (
    <div className="alerts-row delivery">
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
      <div className="alerts-lead">
        <span>{delivery.summary}</span>
        {error && state !== "sent" && (
          <span className={isStuck(delivery) ? "text-bad" : "muted"}>{fullStop(error)}</span>
        )}
        <span className="alerts-facts">
          <span>
            To {delivery.channel.includes("@") ? `you, by ${plainName(delivery.channel)}` : delivery.channel}
          </span>
          <Ago time={delivery.created_at} />
          {attempts > 0 && <span>{counted(attempts, "attempt")}</span>}
          {state === "pending" && delivery.channel === DESKTOP && <span>it needs an open window</span>}
          {isHeld && <span>it follows an earlier one</span>}
          {isRetrying && <NextAttempt time={delivery.due_at} />}
        </span>
      </div>
      {isStuck(delivery) && (
        <div className="row">
          <Button
            className="button plain small"
            icon={RotateCw}
            disabled={busy}
            needs="delivery.retry"
            onClick={() => act(false)}
          >
            Retry
          </Button>
          <Button
            className="button quiet small"
            disabled={busy}
            needs="delivery.retry"
            onClick={() => act(true)}
          >
            Dismiss
          </Button>
        </div>
      )}
    </div>
  );
}

function NextAttempt({ time }: { time: number }): ReactElement {
  const isDue = time <= useNow();
  return (
    <span>
      {isDue ? (
        "the next is due"
      ) : (
        <>
          the next in <Until time={time} />
        </>
      )}
    </span>
  );
}
