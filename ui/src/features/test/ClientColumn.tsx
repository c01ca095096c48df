import { Gauge, Pause, TriangleAlert, Unplug, X } from "lucide-react";
import { type ReactElement, useEffect, useRef } from "react";
import { useAction } from "../../api/action";
import { call, type Target } from "../../api/client";
import type { ClientView } from "../../api/generated";
import { refresh } from "../../api/readings";
import { Badge } from "../../components/Badge";
import { IconButton, Spinner } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { ErrorNotice, Notice } from "../../components/Notice";
import { EmptyState } from "../../components/State";
import type { Picked } from "./Arrivals";
import { Composer, useSending } from "./Composer";
import { Receiver } from "./Receiver";

type Props = {
  target: Target;
  client: ClientView;
  /** It has just been connected, and so takes the focus. */
  isNew: boolean;
  picked: Picked | null;
  onPick: (picked: Picked | null) => void;
  onShowFailed: (party: string | null) => void;
};

export function ClientColumn({ target, client, isNew, picked, onPick, onShowFailed }: Props): ReactElement {
  const { party, revision, paused, pressure, problems } = client;
  const column = useRef<HTMLElement>(null);
  const sending = useSending(target, party);
  const closing = useAction();
  const sends = client.sendable_topics.length > 0;
  const receives = client.received_topics.length > 0 || client.receiving;
  const isPicked = picked !== null;

  useEffect(() => {
    if (isNew) column.current?.focus();
  }, [isNew]);
  // The pane of an open message narrows the columns, and must not cover the one that it came from.
  useEffect(() => {
    if (isNew || isPicked) column.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [isNew, isPicked]);

  function close(): Promise<void> {
    return closing.run(async () => {
      sending.cancel();
      await call("client.close", { ...target, party });
      sending.dismiss();
      await refresh("client.list");
    });
  }
  useCommands([{ section: "Test", title: `Disconnect ${party}`, icon: Unplug, run: close }]);

  return (
    <section className="client" aria-label={party} tabIndex={-1} ref={column}>
      <header className="client-header">
        <h2 className="truncate" title={party}>
          {party}
        </h2>
        <State client={client} />
        <span className="grow" />
        <span className="muted" title="The design that it follows">
          Revision {revision}
        </span>
        {closing.busy ? <Spinner /> : <IconButton icon={X} label={`Disconnect ${party}`} onClick={close} />}
      </header>
      {closing.error && <ErrorNotice error={closing.error} />}
      {paused && <Notice tone="accent" title="It steps aside until a deployment is done" />}
      {pressure !== null && (
        <Notice tone="warning" title="Its sends are held up">
          <p>{pressure}</p>
        </Notice>
      )}
      {problems.map((problem) => (
        <Notice key={problem} tone="warning" title={problem} />
      ))}
      {sends && (
        <Composer target={target} client={client} job={sending} onShowFailed={() => onShowFailed(null)} />
      )}
      {receives && (
        <Receiver {...{ target, client, picked, onPick }} onShowFailed={() => onShowFailed(party)} />
      )}
      {!sends && !receives && (
        <EmptyState icon={Unplug} title="Nothing to send or receive">
          {party} has no topics in the design that {target.group} runs.
        </EmptyState>
      )}
    </section>
  );
}

function State({ client: { problems, paused, pressure, receiving } }: { client: ClientView }): ReactElement {
  if (problems.length > 0)
    return (
      <Badge tone="warning" icon={TriangleAlert}>
        In trouble
      </Badge>
    );
  if (paused)
    return (
      <Badge tone="accent" icon={Pause}>
        Paused
      </Badge>
    );
  if (pressure !== null)
    return (
      <Badge tone="warning" icon={Gauge}>
        Held up
      </Badge>
    );
  return receiving ? <Badge tone="good">Receiving</Badge> : <Badge>Connected</Badge>;
}
