import { Plus, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Edit, Element, Link, LinkTls } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { FormDialog } from "../../../components/Dialog";
import { FieldNotes, TextField } from "../../../components/Field";
import { count, fullStop, rate } from "../../../components/format";
import { LinkBadge } from "../../../components/LinkBadge";
import { useCheck } from "../check";
import { useAutosave, useTextDraft } from "../drafts/autosave";
import { Contest } from "../drafts/Contest";
import { newest } from "../drafts/held";
import { useEditor } from "../editor";
import { Identity } from "../inspector/Identity";
import { named, useNotes } from "../inspector/lookup";
import { Section } from "../inspector/Section";
import { PatternPicker } from "../subscriptions/PatternPicker";
import { BrokerObjects } from "../transport/BrokerObjects";
import { EndFields, type Ends } from "./Ends";
import { useLinkState } from "./state";

type Props = { link: Link };

const elementOf = ({ name }: Link): Element => ({ kind: "link", name });

/** The edit replaces the whole link, so it starts from the newest one, which may not be on screen yet. */
function useChanged(shown: Link): (change: (link: Link) => Partial<Link>) => Edit {
  const { design } = useEditor();
  return (change) => {
    const link = named(newest(design).solution.links, shown.name) ?? shown;
    return { type: "set_link", link: { ...link, ...change(link) } };
  };
}

export function LinkPanel({ link }: Props): ReactElement {
  const to = named(useEditor().design.solution.groups, link.to);
  return (
    <>
      <Identity
        element={elementOf(link)}
        renaming="It gets new queues. The old ones forward what they hold, and then go."
      />
      <Route link={link} />
      <Topics link={link} />
      {(to?.settings.tls || link.tls) && <Files link={link} />}
      <State link={link} />
      <BrokerObjects
        element={elementOf(link)}
        place={`${link.from} and ${link.to}`}
        empty="Nothing, until it carries a topic."
      />
    </>
  );
}

function Route({ link }: Props): ReactElement {
  const notes = useNotes(elementOf(link));
  const to = named(useEditor().design.solution.groups, link.to)?.settings;
  const changed = useChanged(link);
  const draft = useAutosave<Ends>(
    {
      element: elementOf(link),
      field: "ends",
      label: "Route",
      read({ links }) {
        const { from, to } = named(links, link.name) ?? link;
        return { from, to };
      },
      text: ({ from, to }) => `from ${from} to ${to}`,
    },
    (ends) => changed(() => ends),
  );
  const login = `The broker of ${link.from} logs in as ${to?.username}, and keeps that password.`;
  return (
    <Section title="Route">
      <EndFields ends={draft.value} onChange={draft.commit} />
      <FieldNotes
        help={to && !to.local && login}
        {...(draft.refusal ? { error: draft.refusal } : { ...notes("from"), ...notes("to") })}
      />
      <Contest draft={draft} />
    </Section>
  );
}

function Topics({ link }: Props): ReactElement {
  const { applyOrToast } = useEditor();
  const notes = useNotes(elementOf(link));
  const [adding, setAdding] = useState(false);
  const changed = useChanged(link);
  const stop = (pattern: string): void =>
    applyOrToast(() => changed(({ topics }) => ({ topics: topics.filter((it) => it !== pattern) })));
  const add = <IconButton icon={Plus} label="Add a pattern" onClick={() => setAdding(true)} />;
  return (
    <Section title="Carries" anchor="topics" action={add}>
      <ul className="link-patterns">
        {link.topics.map((pattern, index) => (
          <li key={pattern} data-key={`topics.${index}`}>
            <span className="grow truncate mono" title={pattern}>
              {pattern}
            </span>
            <IconButton icon={X} label={`Stop carrying ${pattern}`} onClick={() => stop(pattern)} />
          </li>
        ))}
      </ul>
      <FieldNotes {...notes("topics")} />
      {adding && <PatternDialog link={link} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function PatternDialog({ link, onClose }: Props & { onClose: () => void }): ReactElement {
  const { apply } = useEditor();
  const [pattern, setPattern] = useState("");
  const changed = useChanged(link);
  const edit = (): Edit => changed(({ topics }) => ({ topics: [...topics, pattern] }));
  const verdict = useCheck(pattern.trim() === "" ? null : edit());
  return (
    <FormDialog
      title={`Carry more to ${link.to}`}
      action="Add"
      ready={pattern.trim() !== "" && !verdict.error}
      onSubmit={() => apply(edit)}
      onClose={onClose}
    >
      <PatternPicker pattern={pattern} takesFocus onChange={setPattern} />
      <FieldNotes {...verdict} />
    </FormDialog>
  );
}

function Files({ link }: Props): ReactElement {
  const notes = useNotes(elementOf(link));
  return (
    <Section title="TLS" anchor="tls">
      <div className="stack">
        <File link={link} name="ca" label="CA file" />
        <File link={link} name="certificate" label="Client certificate" />
        <File link={link} name="key" label="Client key" />
      </div>
      <FieldNotes
        help={`Paths of PEM files on the servers of ${link.from}. With all three empty, those of ${link.to} are used.`}
        {...notes("tls")}
      />
    </Section>
  );
}

function File({ link, name, label }: Props & { name: keyof LinkTls; label: string }): ReactElement {
  const changed = useChanged(link);
  const draft = useTextDraft(
    {
      element: elementOf(link),
      field: `tls.${name}`,
      label,
      read: ({ links }) => named(links, link.name)?.tls?.[name] ?? "",
    },
    (path) =>
      changed((before) => {
        const tls = { ca: null, certificate: null, key: null, ...before.tls, [name]: path || null };
        return { tls: Object.values(tls).some(Boolean) ? tls : null };
      }),
  );
  return (
    <div>
      <TextField label={label} anchor={`tls.${name}`} {...draft.input} {...draft.verdict} />
      <Contest draft={draft} />
    </div>
  );
}

function State({ link }: Props): ReactElement {
  const { rows, sum } = useLinkState(link);
  return (
    <Section title="State" action={<span className="muted truncate">{link.from}</span>}>
      {rows.length === 0 && (
        <p className="section-note">{sum ? fullStop(sum.reason) : "Nothing is known yet."}</p>
      )}
      <ul className="link-lanes">
        {rows.map((row) => (
          <li key={row.queue}>
            <p className="row">
              <strong className="grow truncate">{row.topic}</strong>
              {row.waiting !== null && (
                <span className="muted">
                  {count(row.waiting)} waiting · {rate(row.rate)}
                </span>
              )}
              <LinkBadge {...row} />
            </p>
            <p className="muted">
              {fullStop(
                row.server && row.state === "running" ? `${row.reason} at ${row.server}` : row.reason,
              )}
              {row.retired && " The design no longer has this queue."}
            </p>
          </li>
        ))}
      </ul>
    </Section>
  );
}
