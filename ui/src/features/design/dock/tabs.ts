import { createRef } from "react";
import { flushSync } from "react-dom";
import { create } from "zustand";
import { persist } from "zustand/middleware";

export type DockTab = "problems" | "simulator" | "tests";

type DockState = { tab: DockTab; open: boolean; heights: Record<DockTab, number> };

export const useDock = create<DockState>()(
  persist(
    (): DockState => ({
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
