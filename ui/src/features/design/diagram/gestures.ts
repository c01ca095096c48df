// What the pointer does. Cards are found by geometry, so it all works the same when they are only paint.

import { type PointerEvent as ReactPointerEvent, useEffect, useRef, useState } from "react";
import type { Point } from "../../../api/generated";
import type { Camera } from "./camera";
import { between, overlaps, type Rect } from "./geometry";
import { cardAt, type Tile } from "./tiles";

export type Gesture<C> =
  | { kind: "pan" }
  | { kind: "box"; rect: Rect }
  | { kind: "move"; cards: C[]; moves: Record<string, Point> }
  | { kind: "wire"; from: C; to: Point; over: C | undefined; blocked: boolean };

export type Hit<C> = { card: C | undefined; link: string | undefined; at: Point };

type Options<C> = {
  camera: Camera;
  cards: C[];
  chosen: Set<string>;
  /** When false, dragging a card can only connect it. */
  movable: boolean;
  /** Whether a drag from one card to another connects them. Left out, dragging a card pans. */
  joins?: (from: C, to: C) => boolean;
  onClick: (hit: Hit<C>, adding: boolean) => void;
  onBox: (cards: C[]) => void;
  /** The gesture stays on screen until this is done. */
  onDrop: (gesture: Gesture<C>) => unknown;
};

type Gestures<C> = {
  gesture: Gesture<C> | null;
  onPointerDown: (event: ReactPointerEvent<HTMLElement>) => void;
};

export function useGestures<C extends Tile>(options: Options<C>): Gestures<C> {
  const [gesture, setGesture] = useState<Gesture<C> | null>(null);
  const abort = useRef<AbortController>(null);
  useEffect(() => () => abort.current?.abort(), []);

  function onPointerDown(down: ReactPointerEvent<HTMLElement>): void {
    const [frame, target] = [down.currentTarget, down.target as HTMLElement];
    if (down.button > 1 || !down.isPrimary || target.closest("button.badge, button.lead")) return;
    const { camera, cards } = options;
    const hit = hitOf(down, frame, camera, cards);
    const adding = down.shiftKey || down.ctrlKey || down.metaKey;
    const follow =
      down.button === 1 ? () => PAN : follower(options, hit, adding, target.closest(".port") !== null);
    const start = inFrame(down, frame);
    let [pointer, current] = [start, null as Gesture<C> | null];

    abort.current?.abort();
    abort.current = new AbortController();
    const { signal } = abort.current;
    // A field that is being left must save before the selection takes it off the screen.
    frame.focus({ preventScroll: true });
    frame.setPointerCapture(down.pointerId);

    function update(): void {
      current = follow(camera.toPicture(pointer));
      setGesture(current);
    }

    function onMove(event: PointerEvent): void {
      const now = inFrame(event, frame);
      if (!current && Math.hypot(now.x - start.x, now.y - start.y) < 4) return;
      const before = pointer;
      pointer = now;
      update();
      if (current === PAN) camera.panBy(now.x - before.x, now.y - before.y);
    }

    async function onUp(): Promise<void> {
      abort.current?.abort();
      if (current?.kind === "box") options.onBox(cards.filter(overlaps.bind(null, current.rect)));
      else if (current) await options.onDrop(current);
      else if (down.button === 0) options.onClick(hit, adding);
      setGesture((shown) => (shown === current ? null : shown));
    }

    function cancel(): void {
      abort.current?.abort();
      setGesture(null);
    }

    function onKey(event: KeyboardEvent): void {
      if (event.key !== "Escape") return;
      event.preventDefault();
      cancel();
    }

    function scrollAtEdge(): void {
      if (signal.aborted) return;
      const [right, down] = [push(pointer.x, camera.view.width), push(pointer.y, camera.view.height)];
      if (current && current !== PAN && (right !== 0 || down !== 0)) {
        camera.panBy(right, down);
        update();
      }
      requestAnimationFrame(scrollAtEdge);
    }

    frame.addEventListener("pointermove", onMove, { signal });
    frame.addEventListener("pointerup", onUp, { signal });
    frame.addEventListener("pointercancel", cancel, { signal });
    frame.addEventListener("keydown", onKey, { signal });
    scrollAtEdge();
  }

  return { gesture, onPointerDown };
}

const PAN: Gesture<never> = { kind: "pan" };
/** How many pixels a drop may miss a card by. */
const SLACK = 20;

/** The gesture that began at this hit, for wherever the pointer is now. */
function follower<C extends Tile>(
  options: Options<C>,
  { card, at }: Hit<C>,
  adding: boolean,
  onPort: boolean,
): (to: Point) => Gesture<C> {
  const { camera, cards, chosen, movable, joins } = options;
  if (!card || !joins) return (to) => (adding ? { kind: "box", rect: between(at, to) } : PAN);

  const targets = cards.filter((other) => joins(card, other));
  const together = chosen.size > 1 && chosen.has(card.element);
  const carried = together ? cards.filter(({ element }) => chosen.has(element)) : [card];
  return (to) => {
    const wiring = onPort || !movable;
    const over = together && !wiring ? undefined : cardAt(targets, to, wiring ? SLACK / camera.view.zoom : 6);
    if (wiring || over)
      return { kind: "wire", from: card, to, over, blocked: !over && Boolean(cardAt(cards, to, SLACK)) };
    const moves = carried.map(({ id, x, y }) => [
      id,
      { x: snapped(x + to.x - at.x), y: snapped(y + to.y - at.y) },
    ]);
    return { kind: "move", cards: carried, moves: Object.fromEntries(moves) };
  };
}

type Located = { clientX: number; clientY: number; target: EventTarget | null };

export function hitOf<C extends Tile>(
  event: Located,
  frame: HTMLElement,
  camera: Camera,
  cards: C[],
): Hit<C> {
  const at = camera.toPicture(inFrame(event, frame));
  // A captured pointer reports the frame as its target.
  const target = document.elementFromPoint(event.clientX, event.clientY);
  const id = target?.closest<HTMLElement>("[data-card]")?.dataset.card;
  const link = target?.closest<HTMLElement>("[data-link]")?.dataset.link;
  const card = id ? cards.find((card) => card.id === id) : cardAt(cards, at, link ? 0 : 2 / camera.view.zoom);
  return { card, link, at };
}

export function inFrame({ clientX, clientY }: Located, frame: HTMLElement): Point {
  const { left, top } = frame.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** To a grid, so that cards can be lined up by eye. */
export function snapped(value: number): number {
  return Math.round(value / 4) * 4;
}

function push(position: number, size: number): number {
  const depth = Math.max(0, 12 - position) - Math.max(0, position - size + 12);
  return Math.max(-16, Math.min(16, depth / 2));
}
