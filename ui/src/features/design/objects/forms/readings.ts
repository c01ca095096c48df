import { call } from "../../../../api/client";
import type { Edit, KnownKey, ObjectForm, ObjectGraph, QueueKind } from "../../../../api/generated";
import { type Reading, useReading } from "../../../../api/readings";
import { newest } from "../../drafts/held";
import { same } from "../../drafts/store";
import { type Editor, useEditor } from "../../editor";

/** What the forms offer. Until it arrives they offer nothing, and every key is a free row. */
export function useObjectForm(): ObjectForm {
  return useReading("plain.form", {}).data ?? NOTHING;
}

const NOTHING: ObjectForm = {
  exchange_types: [],
  built_in_exchanges: [],
  apply_to: [],
  exchange_keys: [],
  queue_keys: [],
  binding_keys: [],
  policy_keys: [],
};

/** With no type stated the broker chooses it, so any key may apply. */
export function keysOfQueue(form: ObjectForm, type: QueueKind | null): KnownKey[] {
  return form.queue_keys.filter(({ queues }) => type === null || queues.includes(type));
}

/** The solution's objects as drawn, which is where a binding gets its title. */
export function useDrawn(): Reading<ObjectGraph> {
  const { design, group } = useEditor();
  const request = { solution: design.solution.id, group: group ?? undefined };
  return useReading("plain.draw", request, { version: design.revision, keep: true });
}

/** Saves an edit that makes a binding, and gives the title of that binding if it is a new one. */
export async function saveBinding({ design, group, apply }: Editor, edit: Edit): Promise<string | undefined> {
  const before = newest(design).solution.plain.bindings;
  const { solution } = await apply(edit);
  // The engine sorts and respells arguments, so what was sent would not be found again.
  const made = solution.plain.bindings.find((it, at) => !it.remove && !same(it, before[at]));
  if (!made) return undefined;
  const { links } = await call("plain.draw", { solution: solution.id, group: group ?? undefined });
  return links.flatMap((link) => link.bindings).find(({ binding }) => same(binding, made))?.title;
}
