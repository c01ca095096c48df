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

/** A rule on a topic and a party holds in every group, where the queue's name may not. */
export function seedOf({ name, owner }: QueueRow): RuleSeed {
  return owner?.role === "party" && owner.party !== null
    ? { source: "queue", topic: owner.topic, party: owner.party }
    : { source: "queue", entity: name };
}
