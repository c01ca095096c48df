import { type CSSProperties, type ReactElement, useCallback, useLayoutEffect, useMemo, useRef } from "react";
import { ArrowLabel, ArrowLine } from "./ArrowView";
import { CardView } from "./CardView";
import { type Camera, type Region, useRegion } from "./camera";
import type { Colours } from "./colours";
import { overlaps, type Rect } from "./geometry";
import type { Gesture } from "./gestures";
import { LANES } from "./layout";
import { useLive } from "./live";
import { arrowState, isDim, isDrawn, type Look } from "./look";
import { Minimap } from "./Minimap";
import { paint } from "./paint";
import type { Arrow, Card, Picture } from "./picture";
import { type Share, Sheet, share } from "./Sheet";

type Props = {
  camera: Camera;
  picture: Picture;
  look: Look;
  colours: Colours;
  gesture: Gesture<Card> | null;
};

export function Scene({ camera, picture, look, colours, gesture }: Props): ReactElement {
  const region = useRegion(camera);
  const { elements, painted } = useMemo(
    () => share(picture, region, (arrow) => isDrawn(look, arrow)),
    [picture, look, region],
  );
  const aimedAt = gesture?.kind === "wire" ? gesture.over : undefined;

  return (
    <Sheet
      {...{ camera, region, gesture }}
      painting={
        painted.cards.length + painted.arrows.length > 0 && (
          <Painting region={region} {...painted} look={look} colours={colours} />
        )
      }
      lines={elements.arrows.map((arrow) => (
        <ArrowLine key={arrow.id} arrow={arrow} state={arrowState(look, arrow)} />
      ))}
    >
      {region.zoom > 0.2 &&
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
    </Sheet>
  );
}

export function SmallScene({ camera, picture, look, colours }: Omit<Props, "gesture">): ReactElement {
  const { cards, bounds } = picture;
  const tones = useLive((live) => live.tones);
  const paintCards = useCallback(
    (canvas: HTMLCanvasElement, region: Region) =>
      paint(canvas, region, { cards, arrows: [], look, colours, tones }),
    [cards, look, colours, tones],
  );
  return <Minimap camera={camera} bounds={bounds} paint={paintCards} />;
}

type PaintingProps = Share<Card, Arrow> & { region: Region; look: Look; colours: Colours };

function Painting({ region, cards, arrows, look, colours }: PaintingProps): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const tones = useLive((live) => live.tones);
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, region, { cards, arrows, look, colours, tones });
  }, [region, cards, arrows, look, colours, tones]);
  return <canvas ref={canvas} className="painting" />;
}

function placed({ x, y, width, height }: Rect): CSSProperties {
  return { left: x, top: y, width, height };
}
