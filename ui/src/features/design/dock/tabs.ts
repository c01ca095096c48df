import { createRef } from "react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { persist } from "zustand/middleware";

export type DockTab = "problems" | "simulator" | "tests";

export type DockState<T extends string> = { tab: T; open: boolean; heights: Record<T, number> };

export const useDock = create<DockState<DockTab>>()(
  persist(
    (): DockState<DockTab> => ({
      tab: "problems",
      open: true,
      heights: { problems: 120, simulator: 270, tests: 140 },
    }),
    {
      name: "harebell.dock",
    },
  ),
);

export const dockPanel = createRef<HTMLDivElement>();

/** Shows a tab, and takes the keyboard there. */
export function openDock(tab: DockTab): void {
  flushSync(() => useDock.setState({ tab, open: true }));
  dockPanel.current?.focus();
}
