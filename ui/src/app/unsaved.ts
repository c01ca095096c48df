import { useDrafts } from "../features/design/drafts/store";
import { unsavedIds } from "../features/failed/message/drafts";

/** The drafts of the design and of failed messages that only this page has. */
export function countUnsaved(): number {
  return Object.keys(useDrafts.getState()).length + unsavedIds().size;
}
