import type { KeyboardEvent, MouseEvent } from "react";
import type { Point } from "../../../api/generated";
import { type Camera, toFrame } from "./camera";
import { centreOf } from "./geometry";
import type { Hit } from "./gestures";
import { ARROW_KEYS, least, nextCard } from "./neighbours";
import type { Tile } from "./tiles";

/** Where a context menu opens, in the window and in the picture. */
export type MenuSpot = Point & { at: Point; onSomething: boolean };

export function menuSpot({ clientX, clientY }: MouseEvent, { at, card, link }: Hit<Tile>): MenuSpot {
  return { x: clientX, y: clientY, at, onSomething: Boolean(card ?? link) };
}

type Options<C> = {
  camera: Camera;
  cards: C[];
  current: C | undefined;
  /** The elements whose cards Shift and an arrow move. Null where none can be. */
  movable: Set<string> | null;
  onMenu: (spot: MenuSpot) => void;
  onMove: (cards: C[], moves: Record<string, Point>) => unknown;
  onPick: (card: C) => void;
};

/** The keys that a canvas takes only while it has the focus. */
export function canvasKeys<C extends Tile>(options: Options<C>): (event: KeyboardEvent<HTMLElement>) => void {
  const { camera, cards, current, movable, onMenu, onMove, onPick } = options;
  return (event) => {
    const way = ARROW_KEYS[event.key];
    const middle = centreOf(current ?? camera.visible);
    if (event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey)) {
      const [{ x, y }, { left, top }] = [
        toFrame(camera.view, middle),
        event.currentTarget.getBoundingClientRect(),
      ];
      onMenu({ x: left + x, y: top + y, at: middle, onSomething: current !== undefined });
    } else if (way && event.shiftKey) {
      const moved = cards.filter(({ element }) => movable?.has(element));
      const moves = moved.map(({ id, x, y }) => [id, { x: x + way.x * 20, y: y + way.y * 20 }]);
      if (moved.length > 0) onMove(moved, Object.fromEntries(moves));
    } else if (way) {
      const distance = (card: C): number =>
        Math.hypot(centreOf(card).x - middle.x, centreOf(card).y - middle.y);
      const next = current ? nextCard(cards, current, way) : least(cards, distance);
      if (next) onPick(next);
      if (next) camera.reveal([next]);
    } else return;
    event.preventDefault();
  };
}
