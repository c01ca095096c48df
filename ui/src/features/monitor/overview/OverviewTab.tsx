import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { Overview } from "../../../api/generated";
import { type Reading, useReading } from "../../../api/readings";
import { counted, millis } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { LoadingState } from "../../../components/State";
import { BackgroundSwitch } from "../Background";
import { Charts } from "../charts/Charts";
import { chartsOf, numbersOf } from "../charts/catalogue";
import { Detail, Gone } from "../Detail";
import { showTab, useOpened } from "../desk";
import { Freshness, Stale } from "../freshness";
import { NodeCard, NodeFigures, NodeMarks } from "./NodeCard";

export function OverviewTab({ target }: { target: Target }): ReactElement {
  const reading = useReading("monitor.overview", target, { every: 2000 });
  const opened = useOpened(target, "node");
  const { data, error } = reading;
  if (!data && !error) return <LoadingState>Reading {target.group}</LoadingState>;
  if (opened !== null) return <NodePage key={opened} target={target} name={opened} reading={reading} />;
  return (
    <>
      <Stale target={target} reading={reading} />
      <div className="monitor-sheet">
        <h2 className="visually-hidden">Overview</h2>
        <Charts target={target} charts={chartsOf("broker", "")} present={numbersOf(data?.totals)} />
        {data?.nodes_note && (
          <Notice tone="neutral" title="The nodes' figures are unavailable">
            <p>{data.nodes_note}</p>
          </Notice>
        )}
        {data?.nodes.map((node) => (
          <NodeCard key={node.name} node={node} isStale={error !== undefined} />
        ))}
      </div>
      <footer className="grid-footer">
        <BackgroundSwitch target={target} />
        <span className="grow" />
        {data && data.nodes.length > 0 && <span>{counted(data.nodes.length, "node")}</span>}
        {data && <span>A reading takes {millis(data.took)}</span>}
        <Freshness reading={reading} />
      </footer>
    </>
  );
}

function NodePage({
  target,
  name,
  reading,
}: {
  target: Target;
  name: string;
  reading: Reading<Overview>;
}): ReactElement {
  const node = reading.data?.nodes.find((it) => it.name === name);
  return (
    <Detail
      parent="Overview"
      name={name}
      seed={{ source: "node", entity: name }}
      onBack={() => showTab(target, "overview")}
      badges={node && !reading.error && <NodeMarks node={node} />}
      notice={!node && !reading.error ? <Gone source="node" /> : <Stale target={target} reading={reading} />}
    >
      {node && (
        <section className="node-card" aria-label="Present figures">
          <NodeFigures node={node} />
        </section>
      )}
      <Charts target={target} charts={chartsOf("node", name)} />
    </Detail>
  );
}
