// Paints what would be too many elements: the picture from afar, and the minimap.

import type { Region } from "./camera";
import type { Colours } from "./colours";
import type { Live } from "./facts";
import { curve, HEAD } from "./geometry";
import { type ArrowState, arrowState, isDim, type Look } from "./look";
import type { Arrow, Card } from "./picture";
import { shortened } from "./shortened";

type Subject = { cards: Card[]; arrows: Arrow[]; look: Look; colours: Colours; tones: Live["tones"] };

export function paint(canvas: HTMLCanvasElement, region: Region, subject: Subject): void {
  const scale = region.zoom * Math.min(devicePixelRatio, 2);
  const [width, height] = [Math.round(region.width * scale), Math.round(region.height * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) return;
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.setTransform(scale, 0, 0, scale, -region.x * scale, -region.y * scale);
  for (const arrow of subject.arrows) paintArrow(context, arrow, subject, region.zoom);
  for (const card of subject.cards) {
    context.globalAlpha = isDim(subject.look, card) ? 0.2 : 1;
    if (region.zoom < NAMES_FROM) paintBlock(context, card, subject, region.zoom);
    else paintCard(context, card, subject, region.zoom);
  }
}

const NAMES_FROM = 0.22;

const ARROW_COLOURS: Record<ArrowState, keyof Colours> = {
  chosen: "focus",
  near: "focus",
  accent: "focus",
  dim: "line-control",
  plain: "line-control",
  good: "good",
  warning: "warning",
  bad: "bad",
};

function paintArrow(
  context: CanvasRenderingContext2D,
  arrow: Arrow,
  { look, colours, tones }: Subject,
  zoom: number,
): void {
  const shown = arrowState(look, arrow);
  const state = (shown === "plain" && tones[arrow.id]) || shown;
  const [start, a, b, end] = curve(arrow.from, arrow.to);
  context.globalAlpha = state === "dim" ? 0.12 : state === "plain" ? 0.6 : 1;
  context.strokeStyle = colours[ARROW_COLOURS[state]];
  // A line no wider than a pixel is many times quicker to paint.
  context.lineWidth = 0.9 / zoom / Math.min(devicePixelRatio, 2);
  context.beginPath();
  context.moveTo(start.x, start.y);
  if (zoom < NAMES_FROM) context.lineTo(end.x, end.y);
  else {
    context.bezierCurveTo(a.x, a.y, b.x, b.y, end.x, end.y);
    context.moveTo(end.x, end.y - HEAD.half);
    context.lineTo(end.x + HEAD.length, end.y);
    context.lineTo(end.x, end.y + HEAD.half);
  }
  context.stroke();
}

function paintBlock(
  context: CanvasRenderingContext2D,
  card: Card,
  { look, colours, tones }: Subject,
  zoom: number,
): void {
  const signal = signalOf(card, look, tones);
  const found = look.lit?.has(card.id);
  const least = (signal || found ? 3 : 1) / zoom;
  context.fillStyle = colours[signal ?? (card.lane === "topic" ? "accent" : found ? "text" : "line-strong")];
  context.fillRect(card.x, card.y, Math.max(card.width, least), Math.max(card.height, least));
}

function paintCard(
  context: CanvasRenderingContext2D,
  card: Card,
  { look, colours, tones }: Subject,
  zoom: number,
): void {
  const { x, y, width, height, name, lane } = card;
  const signal = signalOf(card, look, tones);
  const edge = (signal ? 2 : 1) / zoom;
  context.fillStyle = colours[signal ?? "line-strong"];
  context.fillRect(x, y, width, height);
  context.fillStyle = colours[lane === "topic" ? "accent-soft" : "raised"];
  context.fillRect(x + edge, y + edge, width - 2 * edge, height - 2 * edge);

  const size = Math.min(26, Math.round(9 / zoom));
  const room = Math.floor((width - 16) / (size * 0.56));
  const font = `500 ${size}px "Inter Variable", sans-serif`;
  if (context.font !== font) context.font = font;
  context.fillStyle = colours.text;
  context.textBaseline = "middle";
  context.fillText(shortened(name, room), x + 8, y + height / 2, width - 16);
}

function signalOf(card: Card, look: Look, tones: Live["tones"]): keyof Colours | undefined {
  if (look.chosen.has(card.element)) return "focus";
  return look.marks.get(card.id)?.tone ?? (card.problem?.severity === "error" ? "bad" : tones[card.id]);
}
