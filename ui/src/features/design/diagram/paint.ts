import { brushFor, paintArrow, paintCard } from "./brush";
import type { Region } from "./camera";
import type { Colours } from "./colours";
import type { Live } from "./facts";
import { curve } from "./geometry";
import { arrowState, isDim, type Look } from "./look";
import type { Arrow, Card } from "./picture";

type Subject = { cards: Card[]; arrows: Arrow[]; look: Look; colours: Colours; tones: Live["tones"] };

export function paint(canvas: HTMLCanvasElement, region: Region, subject: Subject): void {
  const { cards, arrows, look, colours, tones } = subject;
  const brush = brushFor(canvas, region, colours);
  if (!brush) return;
  for (const arrow of arrows) {
    const state = arrowState(look, arrow);
    paintArrow(brush, curve(arrow.from, arrow.to), (state === "plain" && tones[arrow.id]) || state);
  }
  for (const card of cards) {
    paintCard(brush, card, {
      dim: isDim(look, card),
      found: look.lit?.has(card.id) ?? false,
      tinted: card.lane === "topic",
      signal: signalOf(card, look, tones),
    });
  }
}

function signalOf(card: Card, look: Look, tones: Live["tones"]): keyof Colours | undefined {
  if (look.chosen.has(card.element)) return "focus";
  return look.marks.get(card.id)?.tone ?? (card.problem?.severity === "error" ? "bad" : tones[card.id]);
}
