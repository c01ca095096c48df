import { Workflow } from "lucide-react";
import { memo, type ReactElement, type ReactNode, useEffect, useMemo } from "react";
import { useStore } from "zustand";
import type { Target } from "../../../api/client";
import type { Solution } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { useMay } from "../../../api/rights";
import type { Command } from "../../../components/commands";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { useDesk } from "../desk";
import { useEditor } from "../editor";
import { type Positions, savePositions } from "../positions";
import type { Named } from "../selection";
import { Canvas } from "./Canvas";
import { layOut } from "./layout";
import { LiveContext, useLiveStore } from "./live";
import { draw, neighbourhood } from "./picture";
import { place } from "./placement";
import "./diagram.css";
import "./cards.css";
import "./live.css";

type Props = {
  target: Target | null;
  /** What can be done to the selection. */
  actions: Command[];
  /** The button on an empty canvas. */
  begin: ReactNode;
};

export function Diagram({ target, ...props }: Props): ReactElement {
  const layout = useReading("layout.get", { solution: useEditor().design.solution.id }, { every: 5000 });
  if (layout.data) {
    return (
      <LiveNumbers target={target}>
        <Composed positions={layout.data.positions} {...props} />
      </LiveNumbers>
    );
  }
  return layout.error ? (
    <ErrorState error={layout.error} onRetry={layout.retry} />
  ) : (
    <LoadingState>Drawing</LoadingState>
  );
}

/** Apart from the rest, so that a poll renders only what shows a number. */
function LiveNumbers({ target, children }: Pick<Props, "target"> & { children: ReactNode }): ReactElement {
  const store = useLiveStore(target, useEditor().design.revision);
  const live = useMemo(() => ({ store, target }), [store, target]);
  const isStale = useStore(store, ({ staleSince }) => staleSince !== null);
  return (
    <div className="diagram" data-stale={isStale || undefined}>
      <LiveContext value={live}>{children}</LiveContext>
    </div>
  );
}

const Composed = memo(function Composed({
  positions,
  actions,
  begin,
}: Pick<Props, "actions" | "begin"> & { positions: Positions }): ReactElement {
  const { design } = useEditor();
  const { solution, edges } = design;
  const mayMove = useMay("layout.set", { solution: solution.id });
  const wanted = useDesk((desk) => desk.focus);
  const focus = useMemo(() => wanted && present(solution, wanted), [solution, wanted]);
  const placement = useMemo(() => place(solution, edges, positions), [solution, edges, positions]);
  const picture = useMemo(() => {
    if (!focus) return draw(design, placement.boxes, design.edges, false);
    const { cast, edges } = neighbourhood(design, focus);
    return draw(design, layOut(cast, edges), edges, true);
  }, [design, placement, focus]);

  useEffect(() => {
    if (mayMove && Object.keys(placement.inherited).length > 0)
      savePositions(solution.id, placement.inherited);
  }, [solution.id, placement, mayMove]);

  useEffect(() => {
    if (focus !== wanted) useDesk.setState({ focus });
  }, [focus, wanted]);

  return (
    <Canvas {...{ picture, placement, positions, focus, actions }}>
      <EmptyState icon={Workflow} tone="accent" title="Who sends what to whom?" actions={begin}>
        A topic is a kind of message, such as Orders. A party is an application that sends or receives it.
        <br />
        Double-click to add one, then drag one onto the other.
      </EmptyState>
    </Canvas>
  );
});

/** The element under the name that it has now, or null if it is gone. */
function present({ topics, parties }: Solution, element: Named): Named | null {
  const list: Array<{ name: string; was: string | null }> = element.kind === "topic" ? topics : parties;
  if (list.some(({ name }) => name === element.name)) return element;
  const renamed = list.find(({ was }) => was === element.name);
  return renamed ? { ...element, name: renamed.name } : null;
}
