import { create } from "zustand";
import type { Routing } from "../../../api/generated";

export type Highlight = { topic: string; routing: Routing };

export const useHighlights = create<Record<string, Highlight | null>>(() => ({}));

/** Where the simulator's sample goes. Null while the simulator is closed. */
export function useRouting(solutionId: string): Highlight | null {
  return useHighlights((highlights) => highlights[solutionId] ?? null);
}
