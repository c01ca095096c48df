import type { ReactElement } from "react";
import type { Destination, ObjectGraph, Standing } from "../../../../api/generated";
import { count } from "../../../../components/format";
import { Section } from "../../inspector/Section";
import { STANDINGS } from "../words";
import { Rows } from "./Facts";

type Props = { graph: ObjectGraph; vhost: string; version: string };

export function VhostFacts({ graph: { nodes, links, policies }, vhost, version }: Props): ReactElement {
  const ofKind = (kind: Destination): number =>
    nodes.filter((it) => it.kind === kind && it.standing !== "missing" && it.standing !== "built_in").length;
  const counts = {
    Exchanges: ofKind("exchange"),
    Queues: ofKind("queue"),
    Bindings: links.reduce((sum, { bindings }) => sum + bindings.length, 0),
    Policies: policies.length,
  };
  const standings = (Object.keys(STANDINGS) as Standing[])
    .map(
      (standing) =>
        [STANDINGS[standing].word, nodes.filter((it) => it.standing === standing).length] as const,
    )
    .filter(([, size]) => size > 0);

  return (
    <>
      <div className="section stack">
        <div>
          <h3 className="object-name">{vhost}</h3>
          <p className="section-note">On RabbitMQ {version}. Looking changes nothing there.</p>
        </div>
        <dl className="object-counts">
          {Object.entries(counts).map(([label, size]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{count(size)}</dd>
            </div>
          ))}
        </dl>
      </div>
      {standings.length > 0 && (
        <Section title="Exchanges and queues">
          <p className="section-note">
            Adopt them to edit them, deploy them to other groups, and be told when they drift.
          </p>
          <Rows rows={standings.map(([word, size]) => [word, count(size)])} />
        </Section>
      )}
      <Section title="Arrows">
        <ul className="arrow-legend">
          <li data-kind="binding">Binding, with its key or headers</li>
          <li data-kind="dead_letter">A queue's dead letters</li>
          <li data-kind="alternate">What an exchange cannot route</li>
        </ul>
      </Section>
    </>
  );
}
