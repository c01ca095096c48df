import { Mail, Send, Webhook } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { PasswordKept } from "../../../api/generated";
import { refresh, useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { FormDialog } from "../../../components/Dialog";
import { TextField } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { Segmented } from "../../../components/Segmented";
import { toast } from "../../../components/Toasts";
import { useSettledValue } from "../../../components/time";
import { type Editor, hasErrors, notesOf, refusal, useSaving } from "../editing";
import { type Draft, draftOf, hasSecretInBody, make } from "./draft";
import { MailFields } from "./MailFields";
import { SecretFields } from "./SecretFields";
import { Templates } from "./Templates";
import { TestOutcome, useTesting } from "./testing";
import { WebhookFields } from "./WebhookFields";
import "../forms.css";

type Props = { target: Target; editor: Editor; name?: string; onClose: () => void };

export function ChannelDialog({ target, editor, name, onClose }: Props): ReactElement {
  const { channels } = editor.design.solution;
  const { original, taken, save } = useSaving(editor, { kind: "channel", name }, channels);
  const [draft, setDraft] = useState(() => draftOf(original));
  const change = (part: Partial<Draft>): void => setDraft((old) => ({ ...old, ...part }));
  const made = make(
    draft,
    channels.filter((it) => it.name !== name),
  );
  const { channel, values } = made;

  const settled = useSettledValue(channel);
  const reading = useReading("channel.check", { ...target, channel: settled }, { keep: true });
  const check = reading.data;
  const problems = check?.diagnostics ?? [];
  const isJudged = !reading.outdated && JSON.stringify(settled) === JSON.stringify(channel);
  const isTaken = taken.includes(channel.name);
  const isSound = !(isJudged && hasErrors(problems));

  // An address that cannot stand in a solution becomes a secret by itself, once: the switch can still show it.
  const hidden = useRef<string>(undefined);
  const isExposed =
    isJudged &&
    !draft.isSecret &&
    problems.some((it) => it.key === "webhook" && it.message.includes("webhook_env"));
  const address = draft.webhook.value;
  useEffect(() => {
    if (!isExposed || hidden.current === address) return;
    hidden.current = address;
    setDraft((old) => ({ ...old, isSecret: true }));
  }, [isExposed, address]);

  /** Gives the engine the secrets that were typed. Returns where it keeps them. */
  async function keepSecrets(): Promise<PasswordKept["kept_in"] | undefined> {
    const { diagnostics } = await call("channel.check", { ...target, channel });
    if (hasErrors(diagnostics)) throw refusal(diagnostics);
    let place: PasswordKept["kept_in"] | undefined;
    for (const secret of values)
      place = (await call("channel.secret", { solution: target.solution, channel, ...secret })).kept_in;
    if (place) void refresh("channel.check");
    return place;
  }

  const testing = useTesting(made, async () => {
    const secrets = Object.fromEntries(values.map(({ variable, value }) => [variable, value]));
    await call("channel.test", { ...target, channel, secrets });
  });

  async function submit(): Promise<void> {
    const place = await keepSecrets();
    await save(channel.name, { type: "add_channel", channel }, { type: "set_channel", channel });
    if (place) toast(whereKept(place));
  }

  const part = { draft, made, check, onChange: change };
  const lacking = check?.secrets.filter(
    (it) => !it.known && !values.some(({ variable }) => variable === it.variable),
  );
  const test = (
    <>
      <Button icon={Send} busy={testing.busy} disabled={!isSound} onClick={testing.run}>
        Test
      </Button>
      {testing.outcome && <TestOutcome outcome={testing.outcome} />}
    </>
  );

  return (
    <FormDialog
      title={original ? `Edit ${original.name}` : "New channel"}
      action={original ? "Save" : "Add channel"}
      ready={isSound && !isTaken}
      aside={test}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="alerts-form">
        <div className="stack">
          <Segmented
            label="Kind of channel"
            value={draft.kind}
            options={KINDS}
            onChange={(kind) => change({ kind })}
          />
          {draft.kind === "webhook" ? <WebhookFields {...part} /> : <MailFields {...part} />}
          <TextField
            label="Name"
            value={draft.name ?? channel.name}
            error={isTaken ? "Another channel has this name." : notesOf(problems, "name").error}
            onChange={(text) => change({ name: text })}
          />
          <Templates key={draft.kind} {...part} />
          {hasSecretInBody(draft) && <SecretFields {...part} kind="secret" label="Secret in the body" />}
        </div>
        <section className="alerts-preview" aria-label="Preview">
          <h3>What it sends, for a made-up alert</h3>
          {reading.error && <p className="text-bad">{sentence(reading.error)}</p>}
          {check?.subject && <strong>{check.subject}</strong>}
          {check?.body && (
            <pre className="mono">{draft.kind === "webhook" ? indented(check.body) : check.body}</pre>
          )}
          {isJudged &&
            lacking?.map(({ variable }) => (
              <p key={variable} className="text-warning">
                {variable} has no value on this machine yet.
              </p>
            ))}
        </section>
      </div>
    </FormDialog>
  );
}

/** JSON is sent on one line, which nobody can read. */
function indented(body: string): string {
  try {
    return JSON.stringify(JSON.parse(body), null, 2);
  } catch {
    return body;
  }
}

function whereKept(place: PasswordKept["kept_in"]): string {
  return place === "keychain"
    ? "The secret is saved in the system keychain"
    : "There is no keychain, so the secret is kept until Harebell closes";
}

const KINDS: Array<{ value: Draft["kind"]; label: ReactElement }> = [
  {
    value: "webhook",
    label: (
      <>
        <Webhook /> Webhook
      </>
    ),
  },
  {
    value: "mail",
    label: (
      <>
        <Mail /> E-mail
      </>
    ),
  },
];
