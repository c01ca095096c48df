// How the designer is being looked at. None of it is part of the design.

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Named } from "./selection";

type Desk = {
  query: string;
  /** The element whose neighbours are all that the canvas shows. */
  focus: Named | null;
  renaming: { element: Named; on: "canvas" | "outline" } | null;
};

export const useDesk = create<Desk>(() => ({ query: "", focus: null, renaming: null }));

export function matcher(query: string): (name: string) => boolean {
  const wanted = query.trim().toLowerCase();
  return (name) => name.toLowerCase().includes(wanted);
}

export const usePanes = create<{ outline: boolean; objectOutline: boolean; minimap: boolean }>()(
  persist(
    () => ({
      outline: globalThis.innerWidth >= 1260,
      objectOutline: false as boolean,
      minimap: true as boolean,
    }),
    { name: "harebell.panes" },
  ),
);
