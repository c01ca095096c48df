import { ArrowDownToLine } from "lucide-react";
import { type ReactElement, useId, useState } from "react";
import { useAction } from "../../api/action";
import { call, type Target } from "../../api/client";
import type { Behaviour, ClientView } from "../../api/generated";
import { Spinner } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { Select, Switch } from "../../components/Field";
import { count, millis, rate } from "../../components/format";
import { ErrorNotice } from "../../components/Notice";
import { Arrivals, type Picked } from "./Arrivals";
import { showClient } from "./clients";
import { Counter, Figure } from "./Figures";

type Props = {
  target: Target;
  client: ClientView;
  picked: Picked | null;
  onPick: (picked: Picked | null) => void;
  onShowFailed: () => void;
};

type Settings = { on: boolean; behaviour: Behaviour };

// Lists and not boxes: a change acts at once, and typing 100 would first fail every message.
const FAIL_EVERY = [0, 100, 10, 5, 3, 2, 1];
const DELAYS = [0, 10, 100, 500, 1000, 5000, 30_000];

export function Receiver({ target, client, picked, onPick, onShowFailed }: Props): ReactElement {
  const { party, latency } = client;
  const id = useId();
  const setting = useAction();
  // Stopping waits for the message in hand, and a change meanwhile must build on what was asked for.
  const [asked, setAsked] = useState<Settings | null>(null);
  const { on, behaviour } = asked ?? { on: client.receiving, behaviour: client.behaviour };

  async function set(next: Settings): Promise<void> {
    setAsked(next);
    await setting.run(async () =>
      showClient(target, await call("client.receive", { ...target, party, ...next })),
    );
    setAsked((now) => (now === next ? null : now));
  }
  const toggle = (): Promise<void> => set({ on: !on, behaviour });
  const behave = (change: Partial<Behaviour>): Promise<void> =>
    set({ on, behaviour: { ...behaviour, ...change } });
  useCommands([
    {
      section: "Test",
      title: `${on ? "Stop" : "Start"} receiving as ${party}`,
      icon: ArrowDownToLine,
      run: toggle,
    },
  ]);

  return (
    <div className="receiver">
      <div className="receiver-settings">
        <div className="row">
          <Switch id={id} aria-describedby={`${id}-help`} on={on} onChange={toggle} />
          <label htmlFor={id}>Receive</label>
          <span className="grow">{on !== client.receiving && <Spinner />}</span>
          <Select
            aria-label="Fail on purpose"
            value={behaviour.fail_every}
            onChange={(value) => behave({ fail_every: Number(value) })}
          >
            {[...new Set([...FAIL_EVERY, behaviour.fail_every])].map((nth) => (
              <option key={nth} value={nth}>
                {nth === 0 ? "Never fail" : nth === 1 ? "Always fail" : `Fail 1 in ${count(nth)}`}
              </option>
            ))}
          </Select>
          <Select
            aria-label="Time for each"
            value={behaviour.delay_millis}
            onChange={(value) => behave({ delay_millis: Number(value) })}
          >
            {[...new Set([...DELAYS, behaviour.delay_millis])].map((delay) => (
              <option key={delay} value={delay}>
                {delay === 0 ? "No delay" : `Take ${millis(delay)}`}
              </option>
            ))}
          </Select>
        </div>
        <p id={`${id}-help`} className="muted">
          Takes {party}'s real messages, away from its application.
        </p>
      </div>
      {setting.error && <ErrorNotice error={setting.error} />}
      <dl className="figures">
        <Figure
          label="Receiving"
          about="Messages in the last second"
          value={rate(client.receive_rate)}
          isQuiet={client.receive_rate === 0}
        />
        <Counter label="Handled" about="Since it connected" value={client.handled} />
        <Figure
          label="Latency"
          about={`The median ${LATENCY}`}
          value={millis(latency?.median ?? null)}
          isQuiet={!latency}
        />
        <Figure
          label="Latency p99"
          about={`The 99th percentile ${LATENCY}`}
          value={millis(latency?.p99 ?? null)}
          isQuiet={!latency}
        />
        <Counter label="Filtered" about="Left out by a condition" value={client.filtered} />
        <Counter label="Duplicates" about="Discarded, as they had been handled" value={client.duplicates} />
        <Counter label="Retries" about="Attempts that failed and are made again" value={client.retries} />
        <Counter
          label="Failed"
          about="Became failed messages"
          value={client.failed}
          onShowFailed={onShowFailed}
        />
      </dl>
      <Arrivals {...{ target, client, picked, onPick }} />
    </div>
  );
}

const LATENCY = "from the send to the handler, over the last 1,000 first attempts that a party sent";
