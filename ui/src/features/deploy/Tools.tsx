import { createContext, type ReactNode, useContext } from "react";
import { createPortal } from "react-dom";

export const ToolsContext = createContext<HTMLElement | null>(null);

/** A tab's own part of the page's header. The header outlasts the tabs, and so does the focus in it. */
export function Tools({ children }: { children: ReactNode }): ReactNode {
  const place = useContext(ToolsContext);
  return place && createPortal(children, place);
}
