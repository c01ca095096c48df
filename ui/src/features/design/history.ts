import type { Point } from "../../api/generated";

/** Undo and redo, as revisions and positions to restore. A restore is itself saved as a new revision. */
export type History = {
  /** The revision that this window saved last. */
  head: number;
  /** Every revision after this one is this window's own. */
  since: number;
  undo: Entry[];
  redo: Entry[];
};

/** Positions by card. Null leaves a card to the automatic layout. */
export type Moves = Record<string, Point | null>;

/** What to put back: the design, some positions, or both. */
export type Entry = { summary: string; revision?: number; moves?: Moves };
export type Way = "undo" | "redo";

/** Once someone else has saved, restoring an older revision would wipe out their change. */
export function usable(history: History | undefined, revision: number): History {
  return history?.head === revision ? history : { head: revision, since: revision, undo: [], redo: [] };
}

/** The revision to save on. This window's own saves do not make a form stale. */
export function base({ head, since }: History, openedOn = head): number {
  return openedOn >= since ? head : openedOn;
}

/** The history after a save. `moves` would take back what it did to positions. */
export function edited(
  history: History,
  saved: { revision: number; summary: string },
  moves?: Moves,
): History {
  const revision = saved.revision === history.head ? undefined : history.head;
  if (revision === undefined && !moves) return history;
  const entry = { revision, summary: saved.summary, moves };
  return { ...history, head: saved.revision, undo: [...history.undo, entry], redo: [] };
}

/** The history after the last entry of `way` was put back, which left revision `head`. */
export function travelled(history: History, way: Way, head: number, moves?: Moves): History {
  const back = history[way].slice(-1).map(({ summary, revision }) => ({
    revision: revision === undefined ? undefined : history.head,
    summary,
    moves,
  }));
  const rest = history[way].slice(0, -1);
  return way === "undo"
    ? { ...history, head, undo: rest, redo: [...history.redo, ...back] }
    : { ...history, head, undo: [...history.undo, ...back], redo: rest };
}
