// What is open over and under the canvas of objects. None of it is part of the design.

import { flushSync } from "react-dom";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { PlainBinding, Publication } from "../../../api/generated";
import { type DockState, dockPanel } from "../dock/tabs";
import type { Named, PlainElement } from "../selection";

/** A dialog. */
export type Task =
  | { type: "add"; kind: PlainElement["kind"]; preset?: Partial<PlainBinding> }
  | { type: "delete"; elements: Named[] }
  | { type: "adopt"; only?: Named[] };

export type Tab = "hazards" | "problems" | "policies" | "simulator" | "deletions";

export const useObjectDock = create<DockState<Tab>>()(
  persist(
    (): DockState<Tab> => ({
      tab: "hazards",
      open: true,
      heights: { hazards: 160, problems: 160, policies: 160, simulator: 220, deletions: 160 },
    }),
    { name: "harebell.objects-dock" },
  ),
);

/** Shows a tab, and takes the keyboard there. */
export function openTab(tab: Tab): void {
  flushSync(() => useObjectDock.setState({ tab, open: true }));
  dockPanel.current?.focus();
}

/** The simulator's message, by solution. */
export const useMessages = create<Record<string, Publication | undefined>>(() => ({}));

export function changeMessage(solution: string, change: Partial<Publication>): void {
  const before = useMessages.getState()[solution];
  useMessages.setState({ [solution]: { exchange: "", routing_key: "", headers: [], ...before, ...change } });
}
