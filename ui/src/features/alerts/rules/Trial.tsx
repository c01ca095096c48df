import { CircleCheck, CircleHelp, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Coverage, Measure, RuleTrial } from "../../../api/generated";
import type { Reading } from "../../../api/readings";
import { count, counted, figure, sentence } from "../../../components/format";
import { entityName } from "../words";

type Props = {
  group: string;
  measure: Measure;
  trial: Reading<RuleTrial>;
  /** What has yet to be typed or mended. */
  lacking: string | undefined;
};

/** What the rule would do with the present figures. */
export function Trial({ group, measure, trial: { data, error }, lacking }: Props): ReactElement {
  function body(): ReactNode {
    if (error) return <p className="text-bad">{sentence(error)}</p>;
    // The figures of another metric would be shown in this one's unit.
    if (data?.rule.source !== measure.source || data.rule.metric !== measure.metric) return null;
    const { coverage, rule } = data;
    return (
      <>
        {lacking ? (
          <p className="muted">{lacking}</p>
        ) : (
          <p>
            <strong>{data.condition}</strong>, on {data.scope}.
          </p>
        )}
        {!lacking &&
          (coverage ? <Verdict coverage={coverage} trial={data} /> : <p className="muted">{UNREAD}</p>)}
        {coverage && coverage.examples.length > 0 && (
          <ul className="alerts-examples" aria-label="Present figures">
            {coverage.examples.map(({ entity, value, breached }) => {
              const name = entityName({ source: rule.source, entity });
              return (
                <li key={entity} className="row">
                  <span className="grow">{name}</span>
                  {breached && !lacking && (
                    <TriangleAlert className="text-warning" role="img" aria-label="Would fire" />
                  )}
                  <strong>{figure(value, measure.unit)}</strong>
                </li>
              );
            })}
          </ul>
        )}
        {rule.groups.length > 0 && !rule.groups.includes(group) && (
          <p className="muted">The rule does not apply in {group}.</p>
        )}
        {!rule.enabled && <p className="muted">The rule is switched off.</p>}
      </>
    );
  }
  return (
    <section className="alerts-preview" aria-label="Preview">
      <h3>Now, in {group}</h3>
      {body()}
    </section>
  );
}

const UNREAD =
  "The broker cannot be read, so there are no figures to try it on. It can be saved all the same.";

function Verdict({ coverage, trial: { rule } }: { coverage: Coverage; trial: RuleTrial }): ReactElement {
  const { entities, breached, unknown } = coverage;
  const all = counted(entities, rule.source);
  const [Icon, tone, text] =
    entities === 0
      ? [CircleHelp, "neutral", `It watches no ${rule.source} at present.`]
      : breached > 0
        ? [
            TriangleAlert,
            "warning",
            `It would fire${entities > 1 ? ` for ${count(breached)} of ${all}` : ""}${rule.for ? `, if this lasts ${rule.for}` : ""}.`,
          ]
        : unknown === entities
          ? [CircleHelp, "neutral", "There is no figure, so it would not fire."]
          : [CircleCheck, "good", `It would not fire${entities > 1 ? ` for any of ${all}` : ""}.`];
  return (
    <div className={`notice tone-${tone}`} role="status">
      <Icon />
      <p>
        {text}
        {unknown > 0 && unknown < entities && ` ${counted(unknown, "has", "have")} no figure.`}
      </p>
    </div>
  );
}
