import { BellPlus, type LucideIcon, Mail, Monitor, Send, Webhook } from "lucide-react";
import type { ReactElement } from "react";
import { call, type Target } from "../../../api/client";
import type { AlertRule, Channel, Edit, Solution } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { useMay } from "../../../api/rights";
import { Button } from "../../../components/Button";
import { counted } from "../../../components/format";
import { MenuItem } from "../../../components/Menu";
import { toastError } from "../../../components/Toasts";
import { showForm } from "../desk";
import { ElementMenu } from "../ElementMenu";
import { DESKTOP, type Editor } from "../editing";
import { Deliveries } from "./Deliveries";
import { FORMATS } from "./draft";
import { TestOutcome, useTesting } from "./testing";

type Props = { target: Target; editor: Editor; undelivered: number };

export function ChannelsTab({ target, editor, undelivered }: Props): ReactElement {
  const { channels } = editor.design.solution;
  const mayAdd = useMay("channel.check");
  return (
    <>
      <ul className="alerts-channels" aria-label="Channels">
        <ChannelRow target={target} editor={editor} />
        {channels.map((channel) => (
          <ChannelRow key={channel.name} {...{ target, editor, channel }} />
        ))}
        {channels.length === 0 && mayAdd && (
          <li className="alerts-none">
            To be told away from this machine,{" "}
            <button
              type="button"
              className="alerts-link"
              onClick={() => showForm(target, { kind: "channel" })}
            >
              add a channel
            </button>{" "}
            for e-mail, Slack, Teams, an SMS gateway or any webhook.
          </li>
        )}
      </ul>
      <Deliveries target={target} undelivered={undelivered} />
    </>
  );
}

/** With no channel, the desktop. */
function ChannelRow({
  target,
  editor,
  channel,
}: {
  target: Target;
  editor: Editor;
  channel?: Channel;
}): ReactElement {
  const name = channel?.name ?? DESKTOP;
  const element = { kind: "channel", name } as const;
  const { alerts } = editor.design.solution;
  const rules = alerts.filter(({ notify }) => notify.includes(name));
  const isSilent = ({ notify }: AlertRule): boolean => !notify.includes(name);
  const others = alerts.filter(isSilent);
  const check = useReading("channel.check", channel ? { ...target, channel } : null).data;
  const testing = useTesting(channel ?? null, () => call("channel.test", { ...target, channel }));
  const { icon: Icon, facts } = describe(channel);
  const mayEdit = useMay("channel.check");
  const edit = (): void => showForm(target, element);

  function addToRules(): void {
    const told = (rule: AlertRule): Edit => ({
      type: "set_alert",
      rule: { ...rule, notify: [...rule.notify, name] },
    });
    const all = (newest: Solution): Edit => ({
      type: "batch",
      edits: newest.alerts.filter(isSilent).map(told),
    });
    editor.apply(all, { announce: true }).catch(toastError);
  }

  const lead = (
    <>
      <strong>{name}</strong>
      <span className="alerts-facts">
        {facts.map((fact) => (
          <span key={fact}>{fact}</span>
        ))}
      </span>
      {check?.diagnostics[0] && <span className="text-bad">{check.diagnostics[0].message}</span>}
      {check?.secrets
        .filter(({ known }) => !known)
        .map(({ variable }) => (
          <span key={variable} className="text-warning">
            {variable} has no value on this machine. Set the variable, or edit the channel and type it.
          </span>
        ))}
    </>
  );

  return (
    <li className="alerts-row channel" aria-label={name}>
      <Icon className="muted" />
      {channel && mayEdit ? (
        <button type="button" className="alerts-lead" title="Edit this channel" onClick={edit}>
          {lead}
        </button>
      ) : (
        <div className="alerts-lead">{lead}</div>
      )}
      <span className="muted" title={rules.map((it) => it.name).join(", ")}>
        {rules.length > 0 ? counted(rules.length, "rule") : "No rule notifies it"}
      </span>
      <Button
        className="button plain small"
        needs="channel.test"
        icon={Send}
        busy={testing.busy}
        onClick={testing.run}
      >
        Test
      </Button>
      {channel && (
        <ElementMenu editor={editor} element={element} onEdit={edit}>
          {others.length > 0 && (
            <MenuItem icon={BellPlus} onClick={addToRules}>
              Add to every rule
            </MenuItem>
          )}
        </ElementMenu>
      )}
      {testing.outcome && <TestOutcome outcome={testing.outcome} />}
    </li>
  );
}

function describe(channel: Channel | undefined): { icon: LucideIcon; facts: string[] } {
  if (!channel) return { icon: Monitor, facts: ["Built in", "a notification where the window is open"] };
  const { medium } = channel;
  return medium.kind === "mail"
    ? { icon: Mail, facts: ["E-mail", `to ${medium.to.join(", ")}`, `through ${medium.smtp.host}`] }
    : {
        icon: Webhook,
        facts: [
          `${FORMATS[medium.format].label} webhook`,
          medium.url ?? `the secret address ${medium.url_env}`,
        ],
      };
}
