import { Background, Panel, ReactFlow, ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { Maximize, Unplug, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactElement, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { Target } from "../../../api/client";
import { Badge } from "../../../components/Badge";
import { IconButton } from "../../../components/Button";
import { age } from "../../../components/format";
import { useNow } from "../../../components/time";
import { useEditor } from "../editor";
import { elementId, useSelected } from "../selection";
import { draw } from "./graph";
import { layOut } from "./layout";
import { LiveContext, useLive } from "./live";
import { LaneTitle, PartyCard, TopicCard } from "./nodes";
import { SubscriptionEdge } from "./SubscriptionEdge";
import "@xyflow/react/base.css";
import "./diagram.css";

type Props = { target: Target | null; onShowFailed: (party: string) => void };

export function Diagram({ target, onShowFailed }: Props): ReactElement {
  const live = useLive(target, useEditor().design.revision, onShowFailed);
  return (
    <LiveContext value={live}>
      <ReactFlowProvider>
        <Canvas staleSince={live.staleSince} />
      </ReactFlowProvider>
    </LiveContext>
  );
}

const NODE_TYPES = { party: PartyCard, topic: TopicCard, title: LaneTitle };
const EDGE_TYPES = { subscription: SubscriptionEdge };
const FIT = { padding: "32px", maxZoom: 1.1 } as const;

function Canvas({ staleSince }: { staleSince: number | null }): ReactElement {
  const { design, select } = useEditor();
  const flow = useReactFlow();
  const selected = elementId(useSelected(design.solution).element);
  const boxes = useMemo(() => layOut(design.solution, design.edges), [design]);
  const { nodes, edges } = useMemo(() => draw(design, boxes, selected), [design, boxes, selected]);

  // The picture fits itself to its frame until the user takes over the camera.
  const frame = useRef<HTMLDivElement>(null);
  const steered = useRef(false);
  const refit = useEffectEvent(() => void (steered.current || flow.fitView(FIT)));
  useEffect(() => {
    if (!frame.current || boxes.length === 0) return;
    const observer = new ResizeObserver(() => requestAnimationFrame(() => refit()));
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, [boxes]);

  function steer(byHand: boolean, move: () => unknown): void {
    steered.current = byHand;
    move();
  }

  return (
    <div className="diagram" ref={frame} data-stale={staleSince !== null || undefined}>
      <ReactFlow
        aria-label="Diagram of the solution"
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        fitView
        fitViewOptions={FIT}
        minZoom={0.1}
        maxZoom={2}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        attributionPosition="bottom-right"
        onMove={(event) => {
          if (event) steered.current = true;
        }}
        onPaneClick={() => select({ kind: "solution" })}
        onEdgeClick={(_, { data }) => data && select({ kind: "party", name: data.party })}
      >
        <Background gap={20} size={1.2} />
        <Panel position="bottom-left" className="camera">
          <IconButton icon={ZoomOut} label="Zoom out" onClick={() => steer(true, flow.zoomOut)} />
          <IconButton icon={ZoomIn} label="Zoom in" onClick={() => steer(true, flow.zoomIn)} />
          <IconButton
            icon={Maximize}
            label="Fit to view"
            onClick={() => steer(false, () => flow.fitView(FIT))}
          />
        </Panel>
        {staleSince !== null && <StaleMark since={staleSince} />}
      </ReactFlow>
    </div>
  );
}

function StaleMark({ since }: { since: number }): ReactElement {
  return (
    <Panel position="top-left">
      <Badge tone="warning" icon={Unplug}>
        Offline. These numbers are from {age(since, useNow())}
      </Badge>
    </Panel>
  );
}
