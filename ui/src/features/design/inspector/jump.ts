// Takes the user to one field of the inspector. A field says which key it edits in `data-key`.

import { type RefObject, useEffect } from "react";
import { create } from "zustand";
import type { Element } from "../../../api/generated";
import { newest } from "../drafts/held";
import { useEditor } from "../editor";
import { elementId, select, useSelected } from "../selection";
import { showScope } from "../transport/scope";
import { named } from "./lookup";

const useJumps = create(() => ({ count: 0 }));
let wantsFocus = false;

/** Unlike a selection on the canvas, which keeps the keyboard there, a jump moves the focus too. */
export function jumpTo(
  solution: string,
  element: Element,
  key: string | null,
  group: string | null = null,
): void {
  wantsFocus = true;
  if (element.kind === "topic") showScope(element.name, group);
  select(solution, element, key);
  useJumps.setState(({ count }) => ({ count: count + 1 }));
}

/** The key to draw attention to. That of an arrow is its first subscription's. */
export function useSought(): string | null {
  const { solution, edges } = newest(useEditor().design);
  const { key, link } = useSelected(solution);
  if (!link) return key;
  const { party, direction, topic } = link;
  const edge = edges.find((it) => it.party === party && it.direction === direction && it.topic === topic);
  const index = named(solution.parties, party)?.[direction].findIndex((it) =>
    edge?.patterns.includes(it.topic),
  );
  return `${direction}.${index}`;
}

export function useReveal(panel: RefObject<HTMLElement | null>, element: Element): void {
  const key = useSought();
  const { count } = useJumps();
  const id = elementId(element);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the same key is sought anew in another panel, and at each jump
  useEffect(() => {
    const root = panel.current;
    const focuses = wantsFocus;
    wantsFocus = false;
    if (!root) return;
    if (focuses) root.focus();
    if (key === null) return;

    let found: HTMLElement | undefined;
    // Some fields come from the engine, a moment after their panel.
    const arrivals = new MutationObserver(attempt);
    function attempt(): void {
      found = field(root as HTMLElement, key as string);
      if (!found) return;
      arrivals.disconnect();
      reveal(found, focuses && document.activeElement === root);
    }
    arrivals.observe(root, { childList: true, subtree: true });
    attempt();
    return () => {
      arrivals.disconnect();
      found?.removeAttribute("data-sought");
    };
  }, [panel, id, key, count]);
}

/** The field of a key, or else of the nearest key above it: `tls` for `tls.key`. */
export function field(root: HTMLElement, key: string): HTMLElement | undefined {
  const own = root.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  return own ?? (key.includes(".") ? field(root, key.slice(0, key.lastIndexOf("."))) : undefined);
}

export function focusWithin(place: HTMLElement): void {
  const control = place.querySelector<HTMLElement>("input, select, textarea, [role=switch]");
  (control ?? place.querySelector("button"))?.focus();
}

function reveal(place: HTMLElement, focuses: boolean): void {
  place.closest("details")?.setAttribute("open", "");
  place.setAttribute("data-sought", "");
  place.scrollIntoView({ block: "center" });
  if (focuses) focusWithin(place);
}
