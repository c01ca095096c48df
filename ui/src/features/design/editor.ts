import { createContext, useContext } from "react";
import { create } from "zustand";
import { asApiError, call } from "../../api/client";
import type { ApiError, DesignView, Edit, Element } from "../../api/generated";
import { recall, refresh, remember } from "../../api/readings";
import { toast, toastError } from "../../components/Toasts";
import { base, edited, type History, travelled, usable, type Way } from "./history";
import { followRename, select } from "./selection";

/** The design on screen, and the only way to change it. */
export type Editor = {
  design: DesignView;
  /** The current deployment group. */
  group: string | null;
  history: History;
  /** Rejects with the refusal, for a form to show in place. */
  apply: (edit: Edit, options?: ApplyOptions) => Promise<DesignView>;
  /** For a control with no room for an error. */
  applyOrToast: (edit: Edit) => void;
  travel: (way: Way) => void;
  select: (element: Element, key?: string | null) => void;
};

export type ApplyOptions = {
  /** The revision that a form was opened on. If someone else has saved since, the edit is refused. */
  revision?: number;
  /** Says what was done, and offers to undo it. Removals always do. */
  announce?: boolean;
};

export const EditorContext = createContext<Editor | null>(null);

export function useEditor(): Editor {
  return useContext(EditorContext) as Editor;
}

export function useNewEditor(design: DesignView, group: string | null): Editor {
  const { id } = design.solution;
  const history = useHistories((histories) => histories[id]);
  return {
    design,
    group,
    history: usable(history, design.revision),
    apply: (edit, options) => apply(id, edit, options),
    applyOrToast: (edit) => void apply(id, edit).catch(toastError),
    travel: (way) => void travel(id, way).catch(toastError),
    select: (element, key) => select(id, element, key),
  };
}

const useHistories = create<Record<string, History>>(() => ({}));
let lastSave: Promise<unknown> = Promise.resolve();
let closeUndoToast: (() => void) | undefined;

function apply(solution: string, edit: Edit, options: ApplyOptions = {}): Promise<DesignView> {
  return inTurn(solution, async (history) => {
    const saved = await call("design.edit", { solution, revision: base(history, options.revision), edit });
    show(saved, edited(history, saved));
    if (edit.type === "rename") followRename(solution, edit.element, edit.to);
    if (options.announce || edit.type.startsWith("remove")) {
      closeUndoToast = toast(saved.summary, () => void travel(solution, "undo").catch(toastError));
    }
    return saved;
  });
}

function travel(solution: string, way: Way): Promise<void> {
  return inTurn(solution, async (history) => {
    const entry = history[way].at(-1);
    if (!entry) return;
    const saved = await call("design.restore", { solution, revision: history.head, to: entry.revision });
    show(saved, travelled(history, way, saved.revision));
    closeUndoToast = toast(`${way === "undo" ? "Undone" : "Redone"}: ${entry.summary}`);
  });
}

/** Leaving a field and clicking a button make two edits at once, and the second needs the first's revision. */
function inTurn<T>(solution: string, save: (history: History) => Promise<T>): Promise<T> {
  const result = lastSave
    .then(async () => {
      const { revision } = recall("design.get", { solution }) ?? (await call("design.get", { solution }));
      return save(usable(useHistories.getState()[solution], revision));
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
  closeUndoToast?.();
  remember("design.get", { solution: id }, saved);
  useHistories.setState({ [id]: history });
}

const CHANGED_ELSEWHERE: ApiError = {
  code: "conflict",
  message: "The design was changed elsewhere, so this edit was not saved.",
  hint: "The newest version is now on screen. Make the edit again if it still applies.",
  diagnostics: [],
};
