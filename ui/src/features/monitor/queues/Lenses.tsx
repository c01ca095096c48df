import { type ReactElement, useMemo } from "react";
import type { QueueRow } from "../../../api/generated";
import { Select } from "../../../components/Field";
import { isManifest } from "../roles";

const isForeign = (queue: QueueRow): boolean =>
  queue.owner === null && queue.link === null && !isManifest(queue);

/** The key of a lens is a word, or a word and a name, such as `topic:Orders`. */
export function lensOf(key: string): (queue: QueueRow) => boolean {
  const name = key.slice(key.indexOf(":") + 1);
  if (key.startsWith("topic:")) return ({ owner }) => owner?.topic === name;
  if (key.startsWith("party:")) return ({ owner }) => owner?.party === name;
  if (key === "ours") return ({ owner, link }) => owner !== null || link !== null;
  if (key === "foreign") return isForeign;
  if (key === "troubled") return ({ health }) => health === "degraded" || health === "failed";
  return () => true;
}

type Props = { queues: QueueRow[]; value: string; onChange: (key: string) => void };

export function Lenses({ queues, value, onChange }: Props): ReactElement {
  const [topics, parties, isMixed] = useMemo(() => {
    // What is chosen stays on offer when its last queue goes.
    const names = (kind: "topic" | "party"): string[] => {
      const found = new Set(queues.map(({ owner }) => owner?.[kind]));
      if (value.startsWith(`${kind}:`)) found.add(value.slice(kind.length + 1));
      return [...found].filter((name) => typeof name === "string").sort();
    };
    const topics = names("topic");
    return [
      topics,
      names("party"),
      (topics.length > 0 && queues.some(isForeign)) || ["ours", "foreign"].includes(value),
    ];
  }, [queues, value]);
  const group = (label: string, kind: string, names: string[]): ReactElement | false =>
    names.length > 0 && (
      <optgroup label={label}>
        {names.map((name) => (
          <option key={name} value={`${kind}:${name}`}>
            {name}
          </option>
        ))}
      </optgroup>
    );
  return (
    <Select aria-label="Which queues" value={value} onChange={onChange}>
      <option value="">All queues</option>
      <option value="troubled">Degraded or failed</option>
      {isMixed && <option value="ours">This solution</option>}
      {isMixed && <option value="foreign">Not of this solution</option>}
      {group("Topic", "topic", topics)}
      {group("Party", "party", parties)}
    </Select>
  );
}
