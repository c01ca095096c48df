import { isStream } from "../../api/broker";
import type { QueueRow } from "../../api/generated";

export function isHolding({ owner }: QueueRow): boolean {
  return owner?.role === "holding";
}

/** Of this solution or of another. It is listed with no owner, as it belongs to no topic. */
export function isManifest(queue: QueueRow): boolean {
  return isStream(queue) && queue.name.endsWith("._Manifest");
}
