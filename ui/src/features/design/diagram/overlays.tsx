// What lies over the picture, at the size of the window whatever the zoom.

import { Focus, Maximize, Spline, X, ZoomIn, ZoomOut } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useStore } from "zustand";
import type { Point } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { IconButton } from "../../../components/Button";
import { useDesk } from "../desk";
import { useEditor } from "../editor";
import { RenameBox } from "../NameBox";
import type { Named } from "../selection";
import { type Camera, toFrame } from "./camera";
import { centreOf, type Rect } from "./geometry";
import type { Gesture } from "./gestures";
import { LiveNotes } from "./LiveNotes";
import { type Card, linkBetween } from "./picture";

const POPOVER = { width: 216, height: 130 };

/** Stays over a point of the picture, and inside the frame. */
export function Popover({
  camera,
  at,
  children,
}: {
  camera: Camera;
  at: Point;
  children: ReactNode;
}): ReactElement {
  const view = useStore(camera.store);
  const { x, y } = toFrame(view, at);
  const left = Math.max(8, Math.min(x - POPOVER.width / 2, view.width - POPOVER.width - 8));
  const top = Math.max(8, Math.min(y - 24, view.height - POPOVER.height));
  return (
    <div className="canvas-popover" style={{ left, top, width: POPOVER.width }}>
      {children}
    </div>
  );
}

type RenamingProps = { camera: Camera; card: Rect | undefined; onDoneByKey: () => void };

/** The box in which the current card is renamed, while it is. */
export function Renaming({ camera, card, onDoneByKey }: RenamingProps): ReactElement | undefined {
  const renaming = useDesk((desk) => desk.renaming);
  if (renaming?.on !== "canvas") return undefined;
  const at = card ? { x: centreOf(card).x, y: card.y + 20 } : centreOf(camera.visible);
  return (
    <Popover key={renaming.element.name} camera={camera} at={at}>
      <RenameBox element={renaming.element} onClose={(byKey) => byKey && onDoneByKey()} />
    </Popover>
  );
}

type MarkProps<C> = {
  camera: Camera;
  gesture: Gesture<C>;
  hint: (wire: Gesture<C> & { kind: "wire" }) => string;
};

export function GestureMark<C>({ camera, gesture, hint }: MarkProps<C>): ReactElement | undefined {
  const { view } = camera;
  if (gesture.kind === "box") {
    const { x, y } = toFrame(view, gesture.rect);
    const [width, height] = [gesture.rect.width * view.zoom, gesture.rect.height * view.zoom];
    return <div className="selection-box" style={{ left: x, top: y, width, height }} />;
  }
  if (gesture.kind !== "wire") return undefined;

  const { x, y } = toFrame(view, gesture.to);
  return (
    <p
      className="wire-hint"
      role="status"
      style={{ left: Math.max(120, Math.min(x, view.width - 120)), top: y + 28 }}
    >
      {hint(gesture)}
    </p>
  );
}

export function linkHint({ from, over, blocked }: Gesture<Card> & { kind: "wire" }): string {
  const link = over && linkBetween(from, over);
  const other = from.lane === "topic" ? "party" : "topic";
  const unaimed = blocked ? `Drop on a ${other}` : `Drop on a ${other}, or here for a new one`;
  return link ? `${link.party} ${link.direction}s ${link.topic}` : unaimed;
}

type ButtonsProps = { camera: Camera; onFit: () => void; children: ReactNode };

export function CameraButtons({ camera, onFit, children }: ButtonsProps): ReactElement {
  const zoom = useStore(camera.store, (view) => view.zoom);
  return (
    <div className="camera">
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
      <button
        type="button"
        className="button quiet zoom"
        title="Actual size"
        onClick={() => camera.zoomBy(1 / zoom)}
      >
        {Math.max(1, Math.round(zoom * 100))}%
      </button>
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => camera.zoomBy(ZOOM_STEP)} />
      <IconButton icon={Maximize} label="Fit to view" onClick={onFit} />
      {children}
    </div>
  );
}

export const ZOOM_STEP = 1.4;

export function Notes({ focus }: { focus: Named | null }): ReactElement {
  return (
    <div className="canvas-notes">
      {focus && <FocusNote focus={focus} />}
      {!focus && <NextConnection />}
      <LiveNotes />
    </div>
  );
}

export function FocusNote({ focus }: { focus: Named }): ReactElement {
  return (
    <div className="focus-note">
      <Focus />
      <span className="truncate">
        <strong>{focus.name}</strong> and its neighbours
      </span>
      <IconButton icon={X} label="Show everything" onClick={() => useDesk.setState({ focus: null })} />
    </div>
  );
}

/** Nothing on a card shows that it can be dragged, so this stays until each direction has been used. */
function NextConnection(): ReactElement | undefined {
  const { solution, edges } = useEditor().design;
  const lacking = (["send", "receive"] as const).find((way) => !edges.some((it) => it.direction === way));
  if (!lacking || solution.topics.length === 0 || solution.parties.length === 0) return undefined;
  return (
    <Badge tone="accent" icon={Spline}>
      {lacking === "send"
        ? "Drag a party onto a topic that it sends"
        : "Drag a topic onto a party that receives it"}
    </Badge>
  );
}
