// What has been typed and not saved yet. It outlives its form, a restart, and the element that it was meant for.

import { hashKey } from "@tanstack/react-query";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Element } from "../../../api/generated";
import { elementId } from "../selection";

export type Place = { solution: string; element: Element; field: string };

export type Kept = Place & {
  label: string;
  /** Set for a group's override. */
  group?: string | null;
  /** What was saved when the typing began. */
  base: unknown;
  value: unknown;
  /** The value in words, for when its form is gone. */
  text: string;
};

export const useDrafts = create<Record<string, Kept>>()(persist(() => ({}), { name: "harebell.drafts" }));

export function slotOf({ solution, element, field }: Place): string {
  return JSON.stringify([solution, elementId(element), field]);
}

export function keep(draft: Kept): void {
  useDrafts.setState({ [slotOf(draft)]: draft });
}

export function drop(place: Place): void {
  useDrafts.setState(({ [slotOf(place)]: _, ...others }) => others, true);
}

export function belongsTo(draft: Kept, solution: string, element: Element): boolean {
  return draft.solution === solution && elementId(draft.element) === elementId(element);
}

export function followElement(solution: string, element: Element, name: string): void {
  if (element.kind === "solution") return;
  for (const draft of Object.values(useDrafts.getState())) {
    if (!belongsTo(draft, solution, element)) continue;
    drop(draft);
    if (draft.field !== "name") keep({ ...draft, element: { kind: element.kind, name } });
  }
}

/** Equal as data, in whatever order the keys stand. */
export function same(one: unknown, other: unknown): boolean {
  return one === other || hashKey([one]) === hashKey([other]);
}
