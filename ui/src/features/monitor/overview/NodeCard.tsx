import { BellPlus, ChartLine, CircleCheck, OctagonX, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { NodeRow } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { Button, IconButton } from "../../../components/Button";
import { bytes, count, lapse } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { Facts } from "../../../components/message/Facts";
import { Meter } from "../Meter";

const UNAVAILABLE = "unavailable";

export function NodeCard({ node, isStale }: { node: NodeRow; isStale: boolean }): ReactElement {
  const { showFigures, makeAlert } = useJumps();
  return (
    <section className="node-card" aria-label={node.name}>
      <header className="row">
        <h3 className="truncate" title={node.name}>
          {node.name}
        </h3>
        {!isStale && <NodeMarks node={node} />}
        <span className="grow" />
        <Button tone="quiet" icon={ChartLine} onClick={() => showFigures("node", node.name)}>
          Charts
        </Button>
        <IconButton
          icon={BellPlus}
          label="Alert on this node…"
          onClick={() => makeAlert({ source: "node", entity: node.name })}
        />
      </header>
      <NodeFigures node={node} />
    </section>
  );
}

export function NodeMarks({ node }: { node: NodeRow }): ReactElement {
  const troubles = [
    node.running === false && "Offline",
    node.memory_alarm && "Memory alarm",
    node.disk_alarm && "Disk alarm",
    node.partitions.length > 0 && "Partitioned",
  ].filter((trouble) => typeof trouble === "string");
  return (
    <>
      {node.running && troubles.length === 0 && (
        <Badge tone="good" icon={CircleCheck}>
          Running
        </Badge>
      )}
      {troubles.map((trouble) => (
        <Badge key={trouble} tone="bad" icon={trouble === "Offline" ? OctagonX : TriangleAlert}>
          {trouble}
        </Badge>
      ))}
    </>
  );
}

export function NodeFigures({ node }: { node: NodeRow }): ReactElement {
  const { disk_free, disk_limit, memory_alarm, disk_alarm } = node;
  const known = (value: string | null): ReactElement | string =>
    value ?? <span className="muted">{UNAVAILABLE}</span>;
  const alarms = [memory_alarm && "Memory", disk_alarm && "Disk"].filter(Boolean).join(" and ");
  return (
    <div className="node-figures">
      <div className="node-meters">
        <Meter
          label="Memory"
          alarm={memory_alarm === true}
          {...against(node.memory_used, node.memory_limit, bytes, " watermark")}
        />
        <Meter
          label="Free disk"
          alarm={disk_alarm === true}
          // Like the others, the bar is full when the limit is reached.
          share={disk_free === null || disk_limit === null ? null : disk_limit / Math.max(1, disk_free)}
          text={
            disk_free === null
              ? UNAVAILABLE
              : `${bytes(disk_free)}${disk_limit === null ? "" : `, limit ${bytes(disk_limit)}`}`
          }
        />
        <Meter label="File descriptors" {...against(node.descriptors_used, node.descriptors_limit, count)} />
        <Meter label="Sockets" {...against(node.sockets_used, node.sockets_limit, count)} />
      </div>
      <Facts
        className="monitor-facts"
        facts={[
          ["Address", known(node.address)],
          ["Uptime", known(node.uptime === null ? null : lapse(node.uptime / 1000))],
          ["RabbitMQ", known(node.rabbitmq_version)],
          ["Erlang", known(node.erlang_version)],
          ["Alarms", known(alarms || (memory_alarm === null || disk_alarm === null ? null : "None"))],
          ["Cannot reach", node.partitions.length > 0 ? node.partitions.join(", ") : null],
        ]}
      />
    </div>
  );
}

function against(
  used: number | null,
  limit: number | null,
  format: (value: number) => string,
  suffix = "",
): { share: number | null; text: string } {
  if (used === null) return { share: null, text: UNAVAILABLE };
  if (!limit) return { share: null, text: format(used) };
  return { share: used / limit, text: `${format(used)} of ${format(limit)}${suffix}` };
}
