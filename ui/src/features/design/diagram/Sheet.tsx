// The surface that the camera moves, and the layers that any picture has on it.

import { type ReactElement, type ReactNode, useLayoutEffect, useRef } from "react";
import { type Camera, type Region, toFrame, type View } from "./camera";
import { around, curve, curvePath, headPath, overlaps, type Rect } from "./geometry";
import type { Gesture } from "./gestures";
import type { Tile } from "./tiles";

type Props = {
  camera: Camera;
  region: Region;
  gesture: Gesture<Tile> | null;
  painting: ReactNode;
  /** SVG, under the cards. */
  lines: ReactElement[];
  children: ReactNode;
};

export function Sheet({ camera, region, gesture, painting, lines, children }: Props): ReactElement {
  const sheet = useRef<HTMLDivElement>(null);

  // The sheet is the only layer, and is sized in pixels of the screen. WebKit backs a layer at its size
  // before scaling, which in the picture's own units would take gigabytes.
  useLayoutEffect(() => {
    function follow(view: View): void {
      const { x, y } = toFrame(view, region);
      const transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${view.zoom / region.zoom})`;
      sheet.current?.style.setProperty("transform", transform);
    }
    follow(camera.view);
    return camera.store.subscribe(follow);
  }, [camera, region]);

  const { x, y, width, height, zoom } = region;
  return (
    <div
      className="sheet"
      ref={sheet}
      style={{ width: Math.round(width * zoom), height: Math.round(height * zoom) }}
    >
      {painting}
      {lines.length > 0 && (
        <svg className="arrows" viewBox={viewBox(region)} aria-label="Connections">
          {lines}
        </svg>
      )}
      <div
        className="zoomed"
        data-afar={zoom < 0.6 || undefined}
        style={{ transform: `scale(${zoom}) translate(${-x}px, ${-y}px)` }}
      >
        {children}
      </div>
      {gesture?.kind === "wire" && <Wire gesture={gesture} region={region} />}
    </div>
  );
}

export type Share<C, A> = { cards: C[]; arrows: A[] };

/** What is near the view, as elements while there are few, and in paint beyond that. */
export function share<C extends Tile, A extends { from: C; to: C }>(
  picture: Share<C, A>,
  region: Region,
  isDrawn: (arrow: A) => boolean,
): Record<"elements" | "painted", Share<C, A>> {
  // A small picture is kept whole, so that it never has to be drawn again while it moves.
  const small = picture.cards.length <= 80;
  const cards = picture.cards.filter((card) => small || overlaps(region, card));
  const arrows = picture.arrows.filter(
    (arrow) => isDrawn(arrow) && (small || overlaps(region, around([arrow.from, arrow.to]))),
  );
  const near = small || (region.zoom >= 0.5 && cards.length <= 400);
  const sharp = near && arrows.length <= 400;
  return {
    elements: { cards: near ? cards : [], arrows: sharp ? arrows : [] },
    painted: { cards: near ? [] : cards, arrows: sharp ? [] : arrows },
  };
}

function Wire({
  gesture,
  region,
}: {
  gesture: Gesture<Tile> & { kind: "wire" };
  region: Region;
}): ReactElement {
  const line = curve(gesture.from, gesture.over ?? { ...gesture.to, width: 0, height: 0 });
  return (
    <svg className="arrows wire" viewBox={viewBox(region)} aria-hidden>
      <path className="arrow-line" d={curvePath(line)} strokeWidth={2 / Math.min(1, region.zoom)} />
      <path className="arrow-head" d={headPath(line)} />
    </svg>
  );
}

function viewBox({ x, y, width, height }: Rect): string {
  return `${x} ${y} ${width} ${height}`;
}
