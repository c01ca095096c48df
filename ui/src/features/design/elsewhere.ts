// Alert rules and channels are part of the design, and are edited in the Alerts view.

import { createContext } from "react";
import type { Element } from "../../api/generated";

export type Elsewhere = Extract<Element, { kind: "alert" | "channel" }>;

export function isElsewhere(element: Element): element is Elsewhere {
  return element.kind === "alert" || element.kind === "channel";
}

/** Provided by the shell, which knows the way there. */
export const ShowElsewhere = createContext<(element: Elsewhere) => void>(() => {});
