import type { Positions } from "../positions";

const OBJECT = "object:";

/** The key of an exchange's or a queue's card, by its element's id. */
export function objectKey(id: string): string {
  return OBJECT + id;
}

/** Both canvases keep their positions in one layout. */
export function keysOf(positions: Positions, canvas: "topics" | "objects"): string[] {
  return Object.keys(positions).filter((key) => key.startsWith(OBJECT) === (canvas === "objects"));
}
