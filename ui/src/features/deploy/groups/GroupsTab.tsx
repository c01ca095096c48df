import { ArrowRight, GitCompareArrows, RefreshCw, Server, ShieldAlert } from "lucide-react";
import type { ReactElement } from "react";
import { refreshBroker } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { DesignView, Element } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { useViewable } from "../../../api/rights";
import { Button, IconButton } from "../../../components/Button";
import { Select } from "../../../components/Field";
import { arrange, useDesk } from "../desk";
import { useRunning } from "../running";
import { Tools } from "../Tools";
import { Comparison } from "./Comparison";
import { RunningCard } from "./RunningCard";
import "./groups.css";

type Props = { design: DesignView; target: Target; onShowElement: (element: Element) => void };

export function GroupsTab({ design, target, onShowElement }: Props): ReactElement {
  const groups = useViewable(target.solution, design.solution.groups);
  const others = groups.filter(({ name }) => name !== target.group);
  const picked = useDesk(target).other;
  const other = others.find(({ name }) => name === picked);
  const current = groups.find(({ name }) => name === target.group);
  const theirs = other ? { solution: target.solution, group: other.name } : null;
  const here = useRunning(target, design.revision);
  const there = useReading("deploy.running", theirs, { version: design.revision });
  const pick = (name: string): void => arrange(target, { other: name || null });

  return (
    <div className="group-runs">
      <Tools>
        {other && (
          <Select aria-label="Compare with" value={other.name} onChange={pick}>
            <option value="">No other group</option>
            {others.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </Select>
        )}
        <IconButton icon={RefreshCw} label="Read again" onClick={refreshBroker} />
      </Tools>
      <div className="group-pair">
        {other && theirs ? (
          <RunningCard group={other} target={theirs} reading={there} />
        ) : (
          <section className="group-card unpicked" aria-label="Other groups">
            <h2>{others.length > 0 ? "Compare with another group" : "There is no other group"}</h2>
            <p className="muted">
              {others.length > 0
                ? "Choosing one connects to its broker, and only reads."
                : `With a second, you can compare what the two run, and promote its revision to ${target.group}.`}
            </p>
            <div className="group-choices">
              {others.map(({ name, settings }) => (
                <Button
                  key={name}
                  icon={settings.protected ? ShieldAlert : GitCompareArrows}
                  onClick={() => pick(name)}
                >
                  {name}
                </Button>
              ))}
              {others.length === 0 && (
                <Button icon={Server} onClick={() => onShowElement({ kind: "solution" })}>
                  Add one in Design
                </Button>
              )}
            </div>
          </section>
        )}
        <ArrowRight className="muted" />
        {current && <RunningCard group={current} target={target} reading={here} isCurrent />}
      </div>
      {here.data && there.data && !here.error && !there.error && (
        <Comparison key={there.data.group} target={target} here={here.data} other={there.data.group} />
      )}
    </div>
  );
}
