// Paints what would be too many elements: a picture from afar, and its minimap.

import type { Region } from "./camera";
import type { Colours } from "./colours";
import { type Curve, HEAD } from "./geometry";
import type { ArrowState } from "./look";
import { shortened } from "./shortened";
import type { Tile } from "./tiles";

export type Brush = { context: CanvasRenderingContext2D; zoom: number; colours: Colours };

/** Sizes and clears the canvas for this part of the picture. */
export function brushFor(canvas: HTMLCanvasElement, region: Region, colours: Colours): Brush | undefined {
  const scale = region.zoom * Math.min(devicePixelRatio, 2);
  const [width, height] = [Math.round(region.width * scale), Math.round(region.height * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) return undefined;
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.setTransform(scale, 0, 0, scale, -region.x * scale, -region.y * scale);
  return { context, zoom: region.zoom, colours };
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

/** `dashes` are in pixels of the screen. */
export function paintArrow(
  { context, zoom, colours }: Brush,
  [start, a, b, end]: Curve,
  state: ArrowState,
  dashes: number[] = [],
): void {
  context.globalAlpha = state === "dim" ? 0.12 : state === "plain" ? 0.6 : 1;
  context.strokeStyle = colours[ARROW_COLOURS[state]];
  // A line no wider than a pixel is many times quicker to paint.
  context.lineWidth = 0.9 / zoom / Math.min(devicePixelRatio, 2);
  context.beginPath();
  context.moveTo(start.x, start.y);
  if (zoom < NAMES_FROM) context.lineTo(end.x, end.y);
  else {
    context.setLineDash(dashes.map((length) => length / zoom));
    context.bezierCurveTo(a.x, a.y, b.x, b.y, end.x, end.y);
    context.moveTo(end.x, end.y - HEAD.half);
    context.lineTo(end.x + HEAD.length, end.y);
    context.lineTo(end.x, end.y + HEAD.half);
  }
  context.stroke();
}

export type Finish = {
  dim: boolean;
  /** A search has found it. */
  found: boolean;
  tinted: boolean;
  signal: keyof Colours | undefined;
};

export function paintCard(brush: Brush, card: Tile, finish: Finish): void {
  brush.context.globalAlpha = finish.dim ? 0.2 : 1;
  if (brush.zoom < NAMES_FROM) paintBlock(brush, card, finish);
  else paintNamed(brush, card, finish);
}

function paintBlock({ context, zoom, colours }: Brush, card: Tile, { signal, found, tinted }: Finish): void {
  const least = (signal || found ? 3 : 1) / zoom;
  context.fillStyle = colours[signal ?? (tinted ? "accent" : found ? "text" : "line-strong")];
  context.fillRect(card.x, card.y, Math.max(card.width, least), Math.max(card.height, least));
}

function paintNamed({ context, zoom, colours }: Brush, card: Tile, { signal, tinted }: Finish): void {
  const { x, y, width, height, name } = card;
  const edge = (signal ? 2 : 1) / zoom;
  context.fillStyle = colours[signal ?? "line-strong"];
  context.fillRect(x, y, width, height);
  context.fillStyle = colours[tinted ? "accent-soft" : "raised"];
  context.fillRect(x + edge, y + edge, width - 2 * edge, height - 2 * edge);

  const size = Math.min(26, Math.round(9 / zoom));
  const room = Math.floor((width - 16) / (size * 0.56));
  const font = `500 ${size}px "Inter Variable", sans-serif`;
  if (context.font !== font) context.font = font;
  context.fillStyle = colours.text;
  context.textBaseline = "middle";
  const shown = shortened(name, room, name.includes(".") ? "end" : "start");
  context.fillText(shown, x + 8, y + height / 2, width - 16);
}
