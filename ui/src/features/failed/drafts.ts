// Edits to a body that are not saved yet. They are kept apart from the message, so that a bulk
// resubmission never sends half-typed text.

import type { Body, FailedRow } from "../../api/generated";

export function readDraft(row: FailedRow): Body | null {
  return JSON.parse(localStorage.getItem(keyOf(row)) ?? "null");
}

export function hasDraft(row: FailedRow): boolean {
  return localStorage.getItem(keyOf(row)) !== null;
}

/** False when the draft is too large for the browser's storage. */
export function writeDraft(row: FailedRow, draft: Body | null): boolean {
  localStorage.removeItem(keyOf(row));
  try {
    if (draft) localStorage.setItem(keyOf(row), JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

// The id alone would match another message in another database.
function keyOf({ id, collected_at }: FailedRow): string {
  return `harebell.draft.${id}.${collected_at}`;
}
