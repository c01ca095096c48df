import { ChevronRight, Send } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useId } from "react";
import { call, type Target } from "../../api/client";
import type { ClientView, Sent } from "../../api/generated";
import { type Job, useJob } from "../../api/jobs";
import { refresh } from "../../api/readings";
import { Button, Spinner } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { FieldNotes, Input, Select } from "../../components/Field";
import { count, counted, millis, rate } from "../../components/format";
import { MessageContents } from "../../components/message/MessageContents";
import { isChord, MODIFIER } from "../../components/shortcuts";
import { BodyField } from "./BodyField";
import { parseCount, parseRate, useDraft } from "./draft";
import { Counter, Figure } from "./Figures";
import { SendStatus } from "./SendStatus";

type Props = { target: Target; client: ClientView; job: Job<Sent>; onShowFailed: () => void };

export function useSending({ solution, group }: Target, party: string): Job<Sent> {
  return useJob(`send ${solution}/${group}/${party}`);
}

export function Composer({ target, client, job, onShowFailed }: Props): ReactElement {
  const { party, sendable_topics: topics } = client;
  const id = useId();
  const [draft, change] = useDraft(target.solution, party);
  // A topic that the party has lost stays chosen, and is refused: the message must not go elsewhere unnoticed.
  const topic = draft.topic || (topics[0] ?? "");
  const [total, pace] = [parseCount(draft.count), parseRate(draft.rate)];
  const isReady = total !== undefined && pace !== undefined && !job.progress;

  async function send(): Promise<void> {
    if (!isReady) return;
    const { headers, properties, file } = draft;
    const message = {
      topic,
      headers,
      properties,
      body: file?.body ?? { encoding: "text" as const, data: draft.body },
    };
    await job.start("Sending", (job) =>
      call("party.send", { ...target, ...message, job, party, count: total, rate: pace ?? undefined }),
    );
    void refresh("client.list");
  }
  useCommands([{ section: "Test", title: `Send as ${party}`, icon: Send, disabled: !isReady, run: send }]);

  function onKeyDown(event: KeyboardEvent): void {
    if (!isChord(event.nativeEvent, "mod+enter")) return;
    event.preventDefault();
    void send();
  }

  return (
    <details
      className="composer disclosure"
      open={!draft.folded}
      onToggle={({ currentTarget }) => change({ folded: !currentTarget.open })}
    >
      <summary>
        <ChevronRight /> Send
        {draft.folded && job.progress && <Spinner />}
      </summary>
      <fieldset aria-label="Message to send" onKeyDown={onKeyDown}>
        <Select
          aria-label="Topic"
          className="input mono"
          value={topic}
          onChange={(topic) => change({ topic })}
        >
          {!topics.includes(topic) && <option value={topic}>{topic} (no longer allowed)</option>}
          {topics.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <MessageContents
          label="Part of the message to send"
          body={<BodyField draft={draft} onChange={change} />}
          fields={draft}
          without={["app_id"]}
          onChange={change}
        />
        <div className="row send-row">
          <label htmlFor={`${id}-count`}>Copies</label>
          <Input
            id={`${id}-count`}
            inputMode="numeric"
            aria-invalid={total === undefined}
            value={draft.count}
            onChange={(count) => change({ count })}
          />
          <label htmlFor={`${id}-rate`}>Per second</label>
          <Input
            id={`${id}-rate`}
            inputMode="decimal"
            placeholder="Any"
            aria-invalid={pace === undefined}
            value={draft.rate}
            onChange={(rate) => change({ rate })}
          />
          <span className="grow" />
          <Button
            tone="primary"
            icon={Send}
            title={`Send ${counted(total ?? 1, "message")} (${MODIFIER}Enter)`}
            aria-keyshortcuts="Control+Enter Meta+Enter"
            // Disabled outright, it would drop the focus at each send.
            aria-disabled={!isReady}
            onClick={send}
          >
            Send{total !== undefined && total > 1 && ` ${count(total)}`}
          </Button>
        </div>
        {total === undefined && <FieldNotes error="Copies is a whole number from 1 up." />}
        {pace === undefined && <FieldNotes error="The rate is a number above 0, or empty for no limit." />}
      </fieldset>
      <SendStatus job={job} onShowFailed={onShowFailed} />
      <dl className="figures">
        <Figure
          label="Sending"
          about="Messages sent in the last second"
          value={rate(client.send_rate)}
          isQuiet={client.send_rate === 0}
        />
        <Counter label="Sent" about="Since it connected" value={client.sent} />
        <Counter label="Undelivered" about="Refused, unanswered or never sent" value={client.undelivered} />
        <LastSend job={job} />
      </dl>
    </details>
  );
}

function LastSend({ job: { result } }: { job: Job<Sent> }): ReactElement | undefined {
  if (!result || result.error) return undefined;
  const { sent, seconds, cancelled } = result;
  return (
    <div className="last-send">
      <dt>{cancelled ? "Cancelled after" : "Last send"}</dt>
      <dd aria-live="polite">
        {count(sent)} in {millis(seconds * 1000)}
      </dd>
    </div>
  );
}
