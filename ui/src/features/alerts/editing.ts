import { useState } from "react";
import type { DesignView, Diagnostic, Edit, Solution } from "../../api/generated";
import type { Notes } from "../../components/Field";
import { capital, fullStop, sentence } from "../../components/format";
import type { Form } from "./desk";

/** Rules and channels are part of the design, so the shell lends its editor, and with it one history of undo. */
export type Editor = {
  design: DesignView;
  /** A function gets the design as the saves before it leave it. */
  apply: (
    edit: Edit | ((newest: Solution) => Edit),
    options?: { revision?: number; announce?: boolean },
  ) => Promise<DesignView>;
  travel: (way: "undo" | "redo") => void;
};

/** The channel that needs no definition. */
export const DESKTOP = "Desktop";

type Saving<T> = {
  /** As it was when the form opened. Undefined for a new one. */
  original: T | undefined;
  /** The names of all others. */
  taken: string[];
  save: (name: string, add: Edit, set: Edit) => Promise<unknown>;
};

export function useSaving<T extends { name: string }>(editor: Editor, form: Form, all: T[]): Saving<T> {
  const current = all.find(({ name }) => name === form.name);
  const [{ original, revision }] = useState({ original: current, revision: editor.design.revision });
  return {
    original,
    taken: all.filter((it) => it !== current).map(({ name }) => name),
    save(to, add, set) {
      if (!original) return editor.apply(add, { announce: true });
      const rename: Edit = { type: "rename", element: { kind: form.kind, name: original.name }, to };
      const edit: Edit = to === original.name ? set : { type: "batch", edits: [rename, set] };
      // What someone else saves meanwhile stops this form only if it would be overwritten.
      const isUntouched = JSON.stringify(current) === JSON.stringify(original);
      return editor.apply(edit, { announce: true, revision: isUntouched ? undefined : revision });
    },
  };
}

/** The first error and warning of the field that has these keys. */
export function notesOf(diagnostics: Diagnostic[], ...keys: string[]): Notes {
  const first = (severity: Diagnostic["severity"]): string | undefined => {
    const found = diagnostics.find((it) => it.severity === severity && keys.includes(it.key ?? ""));
    // Beside its field, a message need not say what it is about.
    return found && fullStop(capital(sentence(found).replace(/^The .*? is not valid: /s, "")));
  };
  return { error: first("error"), warning: first("warning") };
}

export function hasErrors(diagnostics: Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

/** `wanted`, with a number after it if it is taken. */
export function freeName(wanted: string, taken: string[], joint = " "): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted}${joint}${number}`;
  return name;
}

/** The first error, for a form that was sent before its fields could show it. */
export function refusal(diagnostics: Diagnostic[]): Error {
  return new Error(diagnostics.find(({ severity }) => severity === "error")?.message);
}
