import { createContext, useContext, useMemo } from "react";
import { create } from "zustand";
import { asApiError, call, type Target } from "../../api/client";
import type { ApiError, DesignView, Edit, Element, Solution } from "../../api/generated";
import { recall, refresh, remember } from "../../api/readings";
import { toast, toastError } from "../../components/Toasts";
import { followElement } from "./drafts/store";
import { base, edited, type History, type Moves, travelled, usable, type Way } from "./history";
import { savePositions } from "./positions";
import { followRename, select } from "./selection";

/** The design on screen, and the only way to change it. */
export type Editor = {
  design: DesignView;
  /** The current deployment group. */
  group: string | null;
  history: History;
  /** Rejects with the refusal, for a form to show in place. */
  apply: (edit: Wanted, options?: ApplyOptions) => Promise<DesignView>;
  /** For a control with no room for an error. */
  applyOrToast: (edit: Wanted) => void;
  /** Moves cards, as a step that can be undone. */
  move: (moves: Moves, summary: string) => Promise<void>;
  /** Saves an earlier revision again as the newest. */
  restore: (to: number) => Promise<void>;
  travel: (way: Way) => void;
  select: (element: Element, key?: string | null) => void;
};

/** A function gets the design as the saves before it leave it. An edit that replaces a whole object would undo them otherwise. */
type Wanted = Edit | ((newest: Solution) => Edit);

export type ApplyOptions = {
  /** The revision that a form was opened on. If someone else has saved since, the edit is refused. */
  revision?: number;
  /** Says what was done, and offers to undo it. Removals always do. */
  announce?: boolean;
  /** Positions that are saved and undone with the edit. */
  moves?: Moves;
};

export const EditorContext = createContext<Editor | null>(null);

export function useEditor(): Editor {
  return useContext(EditorContext) as Editor;
}

export function useNewEditor(design: DesignView, group: string | null): Editor {
  const { id } = design.solution;
  const history = useHistories((histories) => histories[id]);
  return useMemo(
    (): Editor => ({
      design,
      group,
      history: usable(history, design.revision),
      apply: (edit, options) => applyEdit(id, edit, options),
      applyOrToast: (edit) => void applyEdit(id, edit).catch(toastError),
      move: (moves, summary) => move(id, moves, summary).catch(toastError),
      restore: (to) => restore(id, to),
      travel: (way) => void travel(id, way).catch(toastError),
      select: (element, key) => select(id, element, key),
    }),
    [id, design, group, history],
  );
}

const useHistories = create<Record<string, History>>(() => ({}));
let lastSave: Promise<unknown> = Promise.resolve();
let closeUndoToast: (() => void) | undefined;

export function applyEdit(solution: string, wanted: Wanted, options: ApplyOptions = {}): Promise<DesignView> {
  return inTurn(solution, async (history, newest) => {
    const edit = typeof wanted === "function" ? wanted(newest) : wanted;
    const saved = await call("design.edit", { solution, revision: base(history, options.revision), edit });
    const back = options.moves && savePositions(solution, options.moves);
    show(saved, edited(history, saved, back));
    if (edit.type === "rename") {
      followRename(solution, edit.element, edit.to);
      followElement(solution, edit.element, edit.to);
    }
    if (options.announce || removes(edit)) offerUndo(saved);
    return saved;
  });
}

/** Saves the group's objects into the solution, as a step that can be undone. */
export function adopt(target: Target, only?: Element[]): Promise<void> {
  return inTurn(target.solution, async (history) => {
    const { design } = await call("estate.adopt", { ...target, only });
    // It builds on the newest revision, and undoing it must not wipe out one that someone else has just saved.
    const before = usable(history, Math.max(history.head, design.revision - 1));
    show(design, edited(before, design));
    if (design.revision !== history.head) offerUndo(design);
  });
}

/** Whether this window saved that revision itself. */
export function isOwn(solution: string, revision: number): boolean {
  const history = useHistories.getState()[solution];
  return history !== undefined && revision > history.since && revision <= history.head;
}

/** Resolves when every edit made so far has been answered. */
export function savesDone(): Promise<unknown> {
  return lastSave;
}

function removes(edit: Edit): boolean {
  if (edit.type === "batch") return edit.edits.some(removes);
  if (edit.type === "set_removal") return edit.remove;
  return edit.type === "disconnect" || edit.type === "forget_deleted" || edit.type.startsWith("remove");
}

function move(solution: string, moves: Moves, summary: string): Promise<void> {
  return inTurn(solution, async (history) => {
    record(solution, edited(history, { revision: history.head, summary }, savePositions(solution, moves)));
  });
}

function restore(solution: string, to: number): Promise<void> {
  return inTurn(solution, async (history) => {
    const saved = await call("design.restore", { solution, revision: history.head, to });
    show(saved, edited(history, saved));
    if (saved.revision !== history.head) offerUndo(saved);
  });
}

function travel(solution: string, way: Way): Promise<void> {
  return inTurn(solution, async (history) => {
    const entry = history[way].at(-1);
    if (!entry) return;
    const to = entry.revision;
    const saved =
      to === undefined ? null : await call("design.restore", { solution, revision: history.head, to });
    const back = entry.moves && savePositions(solution, entry.moves);
    const next = travelled(history, way, saved?.revision ?? history.head, back);
    if (saved) show(saved, next);
    else record(solution, next);
    closeUndoToast = toast(`${way === "undo" ? "Undone" : "Redone"}: ${entry.summary}`);
  });
}

/** Leaving a field and clicking a button make two edits at once, and the second needs the first's revision. */
function inTurn<T>(solution: string, save: (history: History, newest: Solution) => Promise<T>): Promise<T> {
  const result = lastSave
    .then(async () => {
      const newest = recall("design.get", { solution }) ?? (await call("design.get", { solution }));
      return save(usable(useHistories.getState()[solution], newest.revision), newest.solution);
    })
    .catch(async (error: unknown) => {
      if (asApiError(error).code !== "conflict") throw error;
      await refresh("design.get", "solution.list");
      throw CHANGED_ELSEWHERE;
    });
  lastSave = result.catch(() => undefined);
  return result;
}

function show(saved: DesignView, history: History): void {
  const { id } = saved.solution;
  remember("design.get", { solution: id }, saved);
  record(id, history);
}

function record(solution: string, history: History): void {
  // Its button would now undo something other than what it names.
  closeUndoToast?.();
  useHistories.setState({ [solution]: history });
}

function offerUndo({ summary, solution }: DesignView): void {
  closeUndoToast = toast(summary, () => void travel(solution.id, "undo").catch(toastError));
}

const CHANGED_ELSEWHERE: ApiError = {
  code: "conflict",
  message: "The design was changed elsewhere, so this edit was not saved.",
  hint: "The newest version is now on screen. Make the edit again if it still applies.",
  diagnostics: [],
};
