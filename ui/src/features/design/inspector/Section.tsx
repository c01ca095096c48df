import type { ReactElement, ReactNode } from "react";
import type { Element } from "../../../api/generated";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";

type Props = { title: string; action?: ReactNode; children: ReactNode };

export function Section({ title, action, children }: Props): ReactElement {
  return (
    <section className="section" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {action}
      </header>
      {children}
    </section>
  );
}

type LinksProps = {
  kind: Exclude<Element["kind"], "solution">;
  links: Array<{ name: string; note?: string }>;
  empty: string;
};

/** Other elements, each a click away. */
export function Links({ kind, links, empty }: LinksProps): ReactElement {
  const { select } = useEditor();
  const Icon = ELEMENT_ICONS[kind];
  if (links.length === 0) return <p className="section-note">{empty}</p>;
  return (
    <ul className="links">
      {links.map(({ name, note }) => (
        <li key={name}>
          <button type="button" onClick={() => select({ kind, name })}>
            <Icon />
            <span className="truncate">{name}</span>
            <span className="link-note truncate">{note}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
