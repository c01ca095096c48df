import { createContext, useContext } from "react";
import { type Need, useRefusal } from "../api/rights";

/** What every control inside needs, unless it says otherwise. It makes a whole form read-only. */
export const Needing = createContext<Need | null>(null);

/** Null is for a control that only looks, in a form that is read-only. */
export type Needs = { needs?: Need | null };

type Refused = { disabled: true; title: string; "data-refused": true };

/** For a user who may not work a control, the attributes that disable it and say why. */
export function useRefused(needs?: Need | null): Refused | undefined {
  const around = useContext(Needing);
  const title = useRefusal(needs === undefined ? around : needs);
  return title === undefined ? undefined : { disabled: true, title, "data-refused": true };
}
