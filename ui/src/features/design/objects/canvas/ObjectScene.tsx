import { type ReactElement, useCallback, useLayoutEffect, useMemo, useRef } from "react";
import type { LinkKind } from "../../../../api/generated";
import { brushFor, paintArrow, paintCard } from "../../diagram/brush";
import { type Camera, type Region, useRegion } from "../../diagram/camera";
import { type Colours, useColours } from "../../diagram/colours";
import type { Gesture } from "../../diagram/gestures";
import { isDim } from "../../diagram/look";
import { Minimap } from "../../diagram/Minimap";
import { type Share, Sheet, share } from "../../diagram/Sheet";
import { toneOf } from "../words";
import { arrowState, isDrawn, type Look } from "./look";
import { ObjectLabel, ObjectLine } from "./ObjectArrow";
import { ObjectCard } from "./ObjectCard";
import { type Arrow, type Card, lineOf, type Picture } from "./picture";

type Props = { camera: Camera; picture: Picture; look: Look };

export function ObjectScene(
  props: Props & { editable: boolean; gesture: Gesture<Card> | null },
): ReactElement {
  const { camera, picture, look, editable, gesture } = props;
  const region = useRegion(camera);
  const { elements, painted } = useMemo(
    () => share(picture, region, (arrow: Arrow) => isDrawn(look, arrow)),
    [picture, look, region],
  );
  const aimedAt = gesture?.kind === "wire" ? gesture.over : undefined;

  return (
    <Sheet
      {...{ camera, region, gesture }}
      painting={
        painted.cards.length + painted.arrows.length > 0 && <Painting {...{ region, painted, look }} />
      }
      lines={elements.arrows.map((arrow) => (
        <ObjectLine key={arrow.id} arrow={arrow} state={arrowState(look, arrow)} />
      ))}
    >
      {elements.arrows.map(
        (arrow) =>
          !arrow.distant && <ObjectLabel key={arrow.id} arrow={arrow} state={arrowState(look, arrow)} />,
      )}
      {elements.cards.map((card) => (
        <ObjectCard
          key={card.id}
          card={card}
          editable={editable}
          chosen={look.chosen.has(card.id)}
          dim={isDim(look, card)}
          aimedAt={card.id === aimedAt?.id}
          mark={look.marks.get(card.id)}
        />
      ))}
    </Sheet>
  );
}

export function SmallObjectScene({ camera, picture: { cards, bounds }, look }: Props): ReactElement {
  const colours = useColours();
  const paintCards = useCallback(
    (canvas: HTMLCanvasElement, region: Region) =>
      paint(canvas, { region, painted: { cards, arrows: [] }, look }, colours),
    [cards, look, colours],
  );
  return <Minimap camera={camera} bounds={bounds} paint={paintCards} />;
}

type Subject = { region: Region; painted: Share<Card, Arrow>; look: Look };

function Painting({ region, painted, look }: Subject): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const colours = useColours();
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, { region, painted, look }, colours);
  }, [region, painted, look, colours]);
  return <canvas ref={canvas} className="painting" />;
}

const DASHES: Record<LinkKind, number[]> = { binding: [], dead_letter: [5, 3], alternate: [1, 3] };

function paint(canvas: HTMLCanvasElement, { region, painted, look }: Subject, colours: Colours): void {
  const brush = brushFor(canvas, region, colours);
  if (!brush) return;
  for (const arrow of painted.arrows)
    paintArrow(brush, lineOf(arrow), arrowState(look, arrow), DASHES[arrow.link.kind]);
  for (const card of painted.cards) {
    paintCard(brush, card, {
      dim: isDim(look, card),
      found: look.lit?.has(card.id) ?? false,
      tinted: card.node.kind === "exchange",
      signal: signalOf(card, look),
    });
  }
}

function signalOf({ id, node, hazards }: Card, look: Look): keyof Colours | undefined {
  if (look.chosen.has(id)) return "focus";
  return look.marks.get(id)?.tone ?? (node.standing === "missing" ? "bad" : hazards && toneOf(hazards));
}
