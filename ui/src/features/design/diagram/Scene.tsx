import { type CSSProperties, type ReactElement, useLayoutEffect, useMemo, useRef } from "react";
import { ArrowLabel, ArrowLine } from "./ArrowView";
import { CardView } from "./CardView";
import { type Camera, type Region, toFrame, useRegion, type View } from "./camera";
import type { Colours } from "./colours";
import { around, curve, curvePath, headPath, overlaps, type Rect } from "./geometry";
import type { Gesture } from "./gestures";
import { LANES } from "./layout";
import { useLive } from "./live";
import { arrowState, isDim, isDrawn, type Look } from "./look";
import { paint } from "./paint";
import type { Arrow, Card, Picture } from "./picture";

type Props = { camera: Camera; picture: Picture; look: Look; colours: Colours; gesture: Gesture | null };

/** Draws what is near the view: as elements while there are few, and in paint beyond that. */
export function Scene({ camera, picture, look, colours, gesture }: Props): ReactElement {
  const region = useRegion(camera);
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

  const { elements, painted } = useMemo(() => share(picture, look, region), [picture, look, region]);
  const { x, y, width, height, zoom } = region;
  const aimedAt = gesture?.kind === "wire" ? gesture.over : undefined;

  return (
    <div
      className="sheet"
      ref={sheet}
      style={{ width: Math.round(width * zoom), height: Math.round(height * zoom) }}
    >
      {painted.cards.length + painted.arrows.length > 0 && (
        <Painting region={region} {...painted} look={look} colours={colours} />
      )}
      {elements.arrows.length > 0 && (
        <svg className="arrows" viewBox={viewBox(region)} aria-label="Connections">
          {elements.arrows.map((arrow) => (
            <ArrowLine key={arrow.id} arrow={arrow} state={arrowState(look, arrow)} />
          ))}
        </svg>
      )}
      <div className="zoomed" style={{ transform: `scale(${zoom}) translate(${-x}px, ${-y}px)` }}>
        {zoom > 0.2 &&
          picture.titles.map(
            (title) =>
              overlaps(region, title) && (
                <h2 key={`${title.lane} ${title.x}`} className="lane-title" style={placed(title)}>
                  {LANES[title.lane].title}
                </h2>
              ),
          )}
        {elements.arrows.map(
          (arrow) =>
            !arrow.distant && <ArrowLabel key={arrow.id} arrow={arrow} state={arrowState(look, arrow)} />,
        )}
        {elements.cards.map((card) => (
          <CardView
            key={card.id}
            card={card}
            chosen={look.chosen.has(card.element)}
            dim={isDim(look, card)}
            aimedAt={card.id === aimedAt?.id}
            mark={look.marks.get(card.id)}
          />
        ))}
      </div>
      {gesture?.kind === "wire" && <Wire gesture={gesture} region={region} />}
    </div>
  );
}

type Share = { cards: Card[]; arrows: Arrow[] };

function share(picture: Picture, look: Look, region: Region): { elements: Share; painted: Share } {
  // A small picture is kept whole, so that it never has to be drawn again while it moves.
  const small = picture.cards.length <= 80;
  const cards = picture.cards.filter((card) => small || overlaps(region, card));
  const arrows = picture.arrows.filter(
    (arrow) => isDrawn(look, arrow) && (small || overlaps(region, around([arrow.from, arrow.to]))),
  );
  const near = small || (region.zoom >= 0.5 && cards.length <= 400);
  const sharp = near && arrows.length <= 400;
  return {
    elements: { cards: near ? cards : [], arrows: sharp ? arrows : [] },
    painted: { cards: near ? [] : cards, arrows: sharp ? [] : arrows },
  };
}

type PaintingProps = Share & { region: Region; look: Look; colours: Colours };

function Painting({ region, cards, arrows, look, colours }: PaintingProps): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const tones = useLive((live) => live.tones);
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, region, { cards, arrows, look, colours, tones });
  }, [region, cards, arrows, look, colours, tones]);
  return <canvas ref={canvas} className="painting" />;
}

function Wire({ gesture, region }: { gesture: Gesture & { kind: "wire" }; region: Region }): ReactElement {
  const line = curve(gesture.from, gesture.over ?? { ...gesture.to, width: 0, height: 0 });
  return (
    <svg className="arrows wire" viewBox={viewBox(region)} aria-hidden>
      <path className="arrow-line" d={curvePath(line)} strokeWidth={2 / Math.min(1, region.zoom)} />
      <path className="arrow-head" d={headPath(line)} />
    </svg>
  );
}

function placed({ x, y, width, height }: Rect): CSSProperties {
  return { left: x, top: y, width, height };
}

function viewBox({ x, y, width, height }: Rect): string {
  return `${x} ${y} ${width} ${height}`;
}
