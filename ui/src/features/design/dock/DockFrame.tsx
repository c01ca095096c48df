import { Tabs } from "@base-ui/react/tabs";
import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "../../../components/Button";
import { Grip } from "./Grip";
import { type DockState, dockPanel } from "./tabs";
import "./dock.css";

type Props<T extends string> = DockState<T> & {
  /** The open tab has nothing to show, and takes no room. */
  bare: boolean;
  tabs: ReactNode;
  tools: ReactNode;
  onChange: (change: Partial<DockState<T>>) => void;
  children: ReactNode;
};

/** The panel under a canvas. Closed, it still shows its tabs and their counts. */
export function DockFrame<T extends string>(props: Props<T>): ReactElement {
  const { tab, open, heights, bare, tabs, tools, onChange, children } = props;
  return (
    <Tabs.Root
      render={<section aria-label="Dock" />}
      className="dock"
      value={open ? tab : null}
      onValueChange={(chosen: T | null) => chosen && onChange({ tab: chosen, open: true })}
    >
      {open && !bare && (
        <Grip
          height={heights[tab]}
          onResize={(height) => onChange({ heights: { ...heights, [tab]: height } })}
        />
      )}
      <header>
        <Tabs.List className="dock-tabs">{tabs}</Tabs.List>
        {tools}
        <IconButton
          icon={open ? ChevronDown : ChevronUp}
          label={open ? "Collapse the panel" : "Expand the panel"}
          onClick={() => onChange({ open: !open })}
        />
      </header>
      {open && (
        <Tabs.Panel
          value={tab}
          className="dock-panel"
          ref={dockPanel}
          tabIndex={-1}
          style={bare ? undefined : { height: heights[tab] }}
        >
          {children}
        </Tabs.Panel>
      )}
    </Tabs.Root>
  );
}
