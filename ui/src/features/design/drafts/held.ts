import { useEffect } from "react";
import { asApiError } from "../../../api/client";
import type { ApiError, DesignView, Edit, Element, Solution } from "../../../api/generated";
import { recall } from "../../../api/readings";
import { refusalOf } from "../../../api/rights";
import { useEditor } from "../editor";
import { drop, type Kept, keep, same, slotOf, useDrafts } from "./store";

/** One value of the design that a form edits. */
export type Subject<T> = {
  element: Element;
  field: string;
  label: string;
  /** Set for a group's override. */
  group?: string | null;
  read: (solution: Solution) => T;
  /** The value in words. `other` is what it is being compared with. */
  text: (value: T, other: T) => string;
  /** Carries a draft over to a newer saved value. Without it, the draft replaces that value whole. */
  merge?: (base: T, mine: T, theirs: T) => T;
};

export type Held<T> = {
  value: T;
  saved: T;
  dirty: boolean;
  /** The saved value in words, when it has changed under the draft. Until that is settled, nothing is saved. */
  theirs: string | null;
  change: (value: T) => void;
  discard: () => void;
  keepMine: () => void;
  /** Saves the draft. `always` saves even a value that has not changed. */
  save: (toEdit: (value: T, solution: Solution) => Edit, options?: { always: boolean }) => Promise<void>;
};

/** A saved value, or the draft of it. A change to anything else in the design does not disturb it. */
export function useHeld<T>({ element, field, label, group, read, text, merge }: Subject<T>): Held<T> {
  const { design, apply } = useEditor();
  const place = { solution: design.solution.id, element, field };
  const slot = slotOf(place);
  const kept = useDrafts((drafts) => drafts[slot]);
  const saved = read(newest(design).solution);
  const value = kept ? (kept.value as T) : saved;
  const dirty = !same(value, saved);
  const current = (): Kept | undefined => useDrafts.getState()[slot];

  // Someone else may have saved the very same.
  useEffect(() => {
    if (kept && !dirty && !saves.has(slot) && useDrafts.getState()[slot] === kept) drop(kept);
  }, [kept, dirty, slot]);

  function hold(base: T, next: T): void {
    if (refusalOf("design.edit")) return;
    if (same(next, saved) && !saves.has(slot)) drop(place);
    else keep({ ...place, label, group, base, value: next, text: text(next, base) });
  }

  async function send(toEdit: (value: T, solution: Solution) => Edit, always: boolean): Promise<void> {
    const { revision, solution } = newest(design);
    const now = read(solution);
    const mine = current() ?? { base: saved, value };
    if (!always && (!current() || same(mine.value, now))) return drop(place);
    if (!same(mine.base, now) && !same(mine.value, now)) throw CONTESTED;
    const edit = (latest: Solution): Edit => toEdit(mine.value as T, latest);
    try {
      const after = await apply(edit, { revision });
      // Typing may go on meanwhile, and what was typed since must stay.
      const since = current();
      if (since && since.value !== mine.value) keep({ ...since, base: read(after.solution) });
      else drop(place);
    } catch (error) {
      if (asApiError(error).code !== "conflict" || newest(design).revision === revision) throw error;
      // Someone else has saved, and most likely something else.
      await send(toEdit, always);
    }
  }

  return {
    value,
    saved,
    dirty,
    theirs: kept && dirty && !same(kept.base, saved) ? text(saved, kept.base as T) : null,
    change: (next) => hold(kept && dirty ? (kept.base as T) : saved, next),
    discard: () => drop(place),
    keepMine: () => hold(saved, merge && kept ? merge(kept.base as T, value, saved) : value),
    save: (toEdit, options) => inTurn(slot, () => send(toEdit, options?.always ?? false)),
  };
}

/** A save is known here a moment before the screen shows it, and must not look like someone else's. */
export function newest(design: DesignView): DesignView {
  const known = recall("design.get", { solution: design.solution.id });
  return known && known.revision > design.revision ? known : design;
}

const saves = new Map<string, Promise<unknown>>();

/** Enter and leaving the box both save, and the second must see what the first did. */
function inTurn(slot: string, save: () => Promise<void>): Promise<void> {
  const result = saves.get(slot)?.then(save) ?? save();
  const ended: Promise<unknown> = result
    .catch(() => undefined)
    .then(() => saves.get(slot) === ended && saves.delete(slot));
  saves.set(slot, ended);
  return result;
}

const CONTESTED: ApiError = {
  code: "conflict",
  message: "This was changed elsewhere, so yours is not saved yet.",
  hint: "It is kept until you choose between the two.",
  diagnostics: [],
};
