import { ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import type { Element } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Few } from "../../../components/Few";
import { sentence } from "../../../components/format";
import { useEditor } from "../editor";
import { Section } from "../inspector/Section";
import "./transport.css";

type Props = { element: Element; empty: string };

/** What deploying makes of a topic or a party, in the current group. */
export function BrokerObjects({ element, empty }: Props): ReactElement {
  const { design, group } = useEditor();
  const { data, error } = useReading(
    "design.objects",
    { solution: design.solution.id, group: group ?? undefined, element },
    { version: design.revision, keep: true },
  );

  return (
    <Section title="On the broker" action={<span className="muted truncate">{group}</span>}>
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
                    <span className="mono">{name}</span>
                    <span className="object-purpose">
                      <strong>{kind}</strong> {purpose}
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
