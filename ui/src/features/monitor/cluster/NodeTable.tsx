import type { ReactElement } from "react";
import type { NodeShare } from "../../../api/generated";
import { Badge, type Tone } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { count } from "../../../components/format";

type Props = { nodes: NodeShare[]; retiring: string | null; onRetire?: (node: string) => void };

const SHARES = [
  { key: "leaders", title: "Leaders", about: "The solution's quorum queues that the node leads" },
  { key: "replicas", title: "Replicas", about: "The solution's quorum queues of which it has a copy" },
  { key: "classic_queues", title: "Classic queues", about: "The solution's queues that live on this node" },
  { key: "parties", title: "Parties", about: "The running parties that are connected to it" },
] as const;

export function NodeTable({ nodes, retiring, onRetire }: Props): ReactElement {
  const canRetire = nodes.length > 1 && retiring === null;
  return (
    <div className="cluster-card">
      <table aria-label="Nodes">
        <thead>
          <tr>
            <th>Node</th>
            {SHARES.map(({ key, title, about }) => (
              <th key={key} title={about}>
                {title}
              </th>
            ))}
            <th title="Parties can read the manifest only on a node that has a replica of it">Manifest</th>
            <th className="figure" title="Queues that are not the solution's, in any virtual host">
              Other queues
            </th>
            <th className="figure" title="Connections that are neither a party's nor Harebell's own">
              Other clients
            </th>
            {canRetire && <th aria-label="Actions" />}
          </tr>
        </thead>
        <tbody>
          {nodes.map((node) => (
            <tr key={node.name} data-chosen={node.name === retiring || undefined}>
              <th scope="row">
                <div className="row">
                  {node.name}
                  <Marks node={node} />
                </div>
                <div className="muted cluster-server">
                  {node.servers.join(", ") || "Not a server of the group"}
                </div>
              </th>
              {SHARES.map(({ key, title }) => (
                <td key={key}>
                  <Share label={title} part={node[key]} whole={nodes.reduce((sum, it) => sum + it[key], 0)} />
                </td>
              ))}
              <td className={node.manifest ? undefined : "muted"}>{node.manifest ? "Yes" : "No"}</td>
              <td className="figure">{count(node.other_queues)}</td>
              <td className="figure">{count(node.other_connections)}</td>
              {canRetire && (
                <td className="figure">
                  <Button
                    title="Shows what it would take, and changes nothing"
                    disabled={!onRetire}
                    onClick={() => onRetire?.(node.name)}
                  >
                    Retire this node…
                  </Button>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Marks({ node }: { node: NodeShare }): ReactElement[] {
  const marks: Array<[boolean, Tone, string]> = [
    [!node.running, "bad", "Down"],
    [node.alarm, "bad", "Alarm"],
    [node.drained, "warning", "Drained"],
    [node.leaving, "warning", "Leaving"],
  ];
  return marks
    .filter(([holds]) => holds)
    .map(([, tone, word]) => (
      <Badge key={word} tone={tone}>
        {word}
      </Badge>
    ));
}

function Share({ label, part, whole }: { label: string; part: number; whole: number }): ReactElement {
  return (
    <div className="monitor-meter" title={`${count(part)} of ${count(whole)}`}>
      <span className={part === 0 ? "muted" : undefined}>{count(part)}</span>
      <meter aria-label={label} value={part} max={Math.max(1, whole)} />
    </div>
  );
}
