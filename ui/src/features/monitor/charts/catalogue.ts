// Which metrics belong together in a chart.

import type { Chart, Measure, Metric, Source } from "../../../api/generated";
import type { Present } from "../../../components/chart/TimeChart";

const CHARTS: Record<Source, Array<[string, ...Metric[]]>> = {
  broker: [
    ["Messages", "ready", "unacked"],
    ["Incoming and outgoing", "incoming_rate", "delivery_rate"],
    ["Publish rate", "publish_rate"],
    ["Queues", "queues"],
    ["Connections and channels", "connections", "channels", "blocked"],
    ["Consumers", "consumers"],
  ],
  queue: [
    ["Messages", "ready", "unacked", "total"],
    ["Rates", "incoming_rate", "delivery_rate", "ack_rate"],
    ["Failures", "dead_letters", "retrying"],
    ["Bytes and memory", "bytes", "memory"],
    ["Consumers", "consumers"],
    ["Utilisation", "utilisation"],
    ["Depth change", "growth"],
    ["Fill", "fill"],
  ],
  exchange: [
    ["Rates", "rate_in", "rate_out"],
    ["Messages since the broker started", "messages_in", "messages_out"],
  ],
  node: [
    ["Memory against the watermark", "memory"],
    ["Memory used", "memory_used"],
    ["Free disk", "disk"],
    ["File descriptors and sockets", "file_descriptors", "sockets"],
    ["Connections", "connections"],
    ["Run queue", "run_queue"],
  ],
};

export function chartsOf(source: Source, entity: string): Chart[] {
  return CHARTS[source].map(([, ...metrics]) => ({ source, entity, metrics }));
}

/** Any metrics can be pinned through the API, and those are named by their labels. */
export function titleOf({ source, metrics }: Chart, measures: Measure[]): string {
  const known = CHARTS[source].find(([, ...own]) => own.join() === metrics.join());
  return known?.[0] ?? metrics.map((metric) => labelOf(source, metric, measures)).join(", ");
}

export function labelOf(source: Source, metric: Metric, measures: Measure[]): string {
  return measures.find((it) => it.source === source && it.metric === metric)?.label ?? metric;
}

export function keyOf({ source, entity, metrics }: Chart): string {
  return JSON.stringify([source, entity, metrics]);
}

/** The default exchange has no name. */
export function entityName(source: Source, entity: string): string {
  if (source === "broker") return "Virtual host";
  return source === "exchange" && entity === "" ? "(default exchange)" : entity;
}

/** The figures of a row whose fields are named after their metrics. */
export function numbersOf(row: object | undefined): Present {
  return Object.fromEntries(Object.entries(row ?? {}).filter(([, value]) => typeof value === "number"));
}
