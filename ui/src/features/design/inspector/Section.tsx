import type { ReactElement, ReactNode } from "react";
import type { Element } from "../../../api/generated";
import { Few } from "../../../components/Few";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import { jumpTo } from "./jump";

type Props = { title: string; anchor?: string; action?: ReactNode; children: ReactNode };

export function Section({ title, anchor, action, children }: Props): ReactElement {
  return (
    <section className="section" aria-label={title} data-key={anchor}>
      <header>
        <h3>{title}</h3>
        {action}
      </header>
      {children}
    </section>
  );
}

/** `field` is the key to show in the other element's panel. */
export type Link = { name: string; note?: ReactNode; field?: string };

type LinksProps = { kind: Exclude<Element["kind"], "solution">; links: Link[]; empty: string };

/** Other elements, each a click away. */
export function Links({ kind, links, empty }: LinksProps): ReactElement {
  const { id } = useEditor().design.solution;
  const Icon = ELEMENT_ICONS[kind];
  if (links.length === 0) return <p className="section-note">{empty}</p>;
  return (
    <Few
      className="links"
      label={kind.endsWith("y") ? `${kind.slice(0, -1)}ies` : `${kind}s`}
      items={links}
      text={({ name }) => name}
    >
      {({ name, note, field }) => (
        <li key={`${name} ${field}`}>
          <button type="button" onClick={() => jumpTo(id, { kind, name }, field ?? null)}>
            <Icon />
            <span className="truncate">{name}</span>
            <span className="link-note truncate">{note}</span>
          </button>
        </li>
      )}
    </Few>
  );
}
