import type { ReactElement } from "react";
import type { ClusterView, Retirement } from "../../../api/generated";
import { counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { ShellCommand } from "./ShellCommand";

export function Balance({ view: { nodes, steps, imbalance } }: { view: ClusterView }): ReactElement {
  const down = nodes.filter(({ running }) => !running).map(({ name }) => name);
  if (down.length > 0) {
    return (
      <Notice tone="warning" title={`${down.join(", ")} ${down.length === 1 ? "is" : "are"} down`}>
        <p>Start a node that is to stay, before you even anything out. Retire one that is not.</p>
      </Notice>
    );
  }
  if (steps.length > 0) {
    return (
      <Notice tone={imbalance ? "accent" : "neutral"} title={imbalance ?? "Something is left to do"}>
        <p>The plan below has {counted(steps.length, "step")}. Classic queues stay where they are.</p>
      </Notice>
    );
  }
  return nodes.length === 1 ? (
    <Notice tone="neutral" title="This broker is a single node">
      <p>When another joins its cluster, the plan that takes it into use is shown here.</p>
    </Notice>
  ) : (
    <Notice tone="good" title="There is nothing to even out" />
  );
}

export function Readiness({ node, readiness, concerns, cautions, commands }: Retirement): ReactElement {
  const { tone, title, lead } = (
    {
      safe: {
        tone: "good",
        title: `${node} is safe to stop`,
        lead: "These commands take it out of the cluster for good. Run them in this order.",
      },
      unsafe: { tone: "warning", title: `${node} is not safe to stop`, lead: "" },
      unknown: {
        tone: "warning",
        title: `Harebell cannot tell whether ${node} is safe to stop`,
        lead: "These commands show what it cannot see.",
      },
    } as const
  )[readiness];
  return (
    <Notice tone={tone} title={title}>
      <ul className="cluster-points">
        {[...concerns, ...cautions].map((fact) => (
          <li key={fact}>{fact}</li>
        ))}
      </ul>
      {commands.length > 0 && <p>{lead}</p>}
      {commands.map((command) => (
        <ShellCommand key={command} command={command} />
      ))}
    </Notice>
  );
}
