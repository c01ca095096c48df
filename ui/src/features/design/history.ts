/** Undo and redo, as revisions to restore. A restore is itself saved as a new revision. */
export type History = {
  /** The revision that this window saved last. */
  head: number;
  /** Every revision after this one is this window's own. */
  since: number;
  undo: Entry[];
  redo: Entry[];
};

export type Entry = { revision: number; summary: string };
export type Way = "undo" | "redo";

/** Once someone else has saved, restoring an older revision would wipe out their change. */
export function usable(history: History | undefined, revision: number): History {
  return history?.head === revision ? history : { head: revision, since: revision, undo: [], redo: [] };
}

/** The revision to save on. This window's own saves do not make a form stale. */
export function base({ head, since }: History, openedOn = head): number {
  return openedOn >= since ? head : openedOn;
}

export function edited(history: History, saved: Entry): History {
  if (saved.revision === history.head) return history;
  const entry = { revision: history.head, summary: saved.summary };
  return { ...history, head: saved.revision, undo: [...history.undo, entry], redo: [] };
}

/** The history after the last entry of `way` was restored as revision `head`. */
export function travelled(history: History, way: Way, head: number): History {
  const back = history[way].slice(-1).map(({ summary }) => ({ revision: history.head, summary }));
  const rest = history[way].slice(0, -1);
  return way === "undo"
    ? { ...history, head, undo: rest, redo: [...history.redo, ...back] }
    : { ...history, head, undo: [...history.undo, ...back], redo: rest };
}
