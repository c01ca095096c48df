import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Target } from "../api/client";
import type { SolutionSummary } from "../api/generated";

export type View = "design" | "deploy" | "monitor" | "failed" | "alerts" | "test";
export type Theme = "system" | "light" | "dark";

/** Where the user is, remembered across restarts. */
type Workspace = {
  solution: string | null;
  /** The group last used, by solution id. */
  groups: Record<string, string>;
  view: View;
  theme: Theme;
};

export const useWorkspace = create<Workspace>()(
  persist((): Workspace => ({ solution: null, groups: {}, view: "design", theme: "system" }), {
    name: "harebell.workspace",
  }),
);

/** From before the first frame, which may be the sign-in. */
export function followTheme(): void {
  function apply({ theme }: Workspace): void {
    const { dataset } = document.documentElement;
    if (dataset.theme !== theme) dataset.theme = theme;
  }
  apply(useWorkspace.getState());
  useWorkspace.subscribe(apply);
}

export function showView(view: View): void {
  useWorkspace.setState({ view });
}

export function chooseGroup(solution: string, group: string): void {
  useWorkspace.setState(({ groups }) => ({ groups: { ...groups, [solution]: group } }));
}

export function showGroup({ solution, group }: Target): void {
  chooseGroup(solution, group);
  useWorkspace.setState({ solution });
}

export type GroupSummary = SolutionSummary["groups"][number];

/** Choosing a group connects to it, so one that the user did not choose is the most harmless there is. */
export function currentGroup(groups: GroupSummary[], chosen: string | undefined): GroupSummary | undefined {
  return (
    groups.find((group) => group.name === chosen) ??
    groups.find((group) => group.local) ??
    groups.find((group) => !group.protected) ??
    groups[0]
  );
}
