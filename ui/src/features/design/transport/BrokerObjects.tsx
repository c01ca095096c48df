import { ChevronRight } from "lucide-react";
import { Fragment, type ReactElement, type ReactNode } from "react";
import type { Element } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Few } from "../../../components/Few";
import { sentence } from "../../../components/format";
import { useEditor } from "../editor";
import { Section } from "../inspector/Section";
import "./transport.css";

/** `place` names the groups, for an element that is not of the current one. */
type Props = { element: Element; empty: string; place?: string };

/** What deploying makes of a topic or a party in the current group, or of a link. */
export function BrokerObjects({ element, empty, place }: Props): ReactElement {
  const { design, group } = useEditor();
  const { data, error } = useReading(
    "design.objects",
    { solution: design.solution.id, group: group ?? undefined, element },
    { version: design.revision, keep: true },
  );

  return (
    <Section title="On the broker" action={<span className="muted truncate">{place ?? group}</span>}>
      {error && <p className="section-note">{sentence(error)}</p>}
      {!error && data?.objects.length === 0 && <p className="section-note">{empty}</p>}
      {!error && data && (
        <Few
          className="objects"
          label="objects"
          items={data.objects}
          text={({ kind, name }) => `${kind} ${name}`}
        >
          {({ kind, name, purpose, settings }, index) => (
            <li key={`${index} ${name}`}>
              <details className="disclosure">
                <summary>
                  <ChevronRight />
                  <span className="grow">
                    <span className="object-name mono">{breakable(name)}</span>
                    <span className="muted">
                      <span className="object-kind">{kind}</span> · {purpose}
                    </span>
                  </span>
                </summary>
                <dl className="settings mono">
                  {settings.map(({ key, value }) => (
                    <div key={key}>
                      <dt>{key}</dt>
                      <dd>{value}</dd>
                    </div>
                  ))}
                </dl>
              </details>
            </li>
          )}
        </Few>
      )}
    </Section>
  );
}

/** Lets a long name wrap between its parts. It still copies as it is. */
function breakable(name: string): ReactNode {
  return [...name.matchAll(/[._]|[^._]+[._]?/g)].map(({ 0: part, index }) => (
    <Fragment key={index}>
      {part}
      <wbr />
    </Fragment>
  ));
}
