import { isStream } from "../../api/broker";
import type { QueueRow } from "../../api/generated";
import type { RuleSeed } from "../../components/jumps";

export function isHolding({ owner }: QueueRow): boolean {
  return owner?.role === "holding";
}

/** Of this solution or of another. It is listed with no owner, as it belongs to no topic. */
export function isManifest(queue: QueueRow): boolean {
  return isStream(queue) && queue.name.endsWith("._Manifest");
}

/** Harebell's own, for as long as it listens to the broker's log. */
export function isLogReader({ name, purpose }: QueueRow): boolean {
  return purpose === "other" && name.includes("._Log.");
}

/** A rule on a topic and a party holds in every group, where the queue's name may not. */
export function seedOf({ name, owner }: QueueRow): RuleSeed {
  return owner?.role === "party" && owner.party !== null
    ? { source: "queue", topic: owner.topic, party: owner.party }
    : { source: "queue", entity: name };
}

/** The messages that its Failed count counts. A dead-letter queue is where they were kept, and not where they failed. */
export function failuresOf({ name, purpose }: QueueRow): { queue: string } | { source: string } {
  return purpose === "failures" ? { source: name } : { queue: name };
}
