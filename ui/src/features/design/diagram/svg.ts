import type { Colours } from "./colours";
import { curve, curvePath, grown, headPath, middleOf, type Rect } from "./geometry";
import { LANES, SUBTOPIC_HEIGHT, TOPIC_HEIGHT } from "./layout";
import type { Arrow, Card, Picture } from "./picture";
import { shortened } from "./shortened";

export type Drawing = { text: string; width: number; height: number };

/** The picture as a file that needs nothing else: no style sheet, font file or script. */
export function toSvg(picture: Picture, title: string, colours: Colours, scaleFor = (_: Rect) => 1): Drawing {
  const frame = grown(picture.bounds, 40);
  const scale = scaleFor(frame);
  const [width, height] = [
    Math.max(1, Math.floor(frame.width * scale)),
    Math.max(1, Math.floor(frame.height * scale)),
  ];
  const titles = picture.titles.map(({ lane, x, y, width }) =>
    tag(
      "text",
      { x: x + width / 2, y: y + 14, "text-anchor": "middle", "font-size": 11, fill: colours["text-muted"] },
      LANES[lane].title.toUpperCase(),
    ),
  );
  const parts = [
    tag("title", {}, escaped(title)),
    tag("rect", { ...frame, fill: colours.sunken }),
    ...titles,
    ...picture.arrows.map((arrow) => arrowTag(arrow, colours)),
    ...picture.cards.map((card) => cardTag(card, colours)),
  ];
  const root = {
    xmlns: "http://www.w3.org/2000/svg",
    viewBox: `${frame.x} ${frame.y} ${frame.width} ${frame.height}`,
    width,
    height,
    "font-family": "Inter, 'Segoe UI', Helvetica, Arial, sans-serif",
  };
  return { text: `${tag("svg", root, `\n${parts.join("\n")}\n`)}\n`, width, height };
}

function arrowTag({ edge, from, to, distant }: Arrow, colours: Colours): string {
  const line = curve(from, to);
  const { x, y } = middleOf(line);
  const colour = colours["line-control"];
  const dashes = edge.conditional ? "5 4" : "none";
  const parts = [
    tag("title", {}, escaped(`${edge.party} ${edge.direction}s ${edge.patterns.join(", ")}`)),
    tag("path", {
      d: curvePath(line),
      fill: "none",
      stroke: colour,
      "stroke-dasharray": dashes,
      "stroke-opacity": distant ? 0.12 : 1,
    }),
    tag("path", { d: headPath(line), fill: colour }),
  ];
  if (edge.conditional && !distant) {
    parts.push(
      tag("rect", {
        x: x - 13,
        y: y - 9,
        width: 26,
        height: 18,
        rx: 9,
        fill: colours.raised,
        stroke: colours["line-strong"],
      }),
      tag("text", { x, y: y + 4, "text-anchor": "middle", "font-size": 11, fill: colours.accent }, "if"),
    );
  }
  return tag("g", {}, parts.join(""));
}

function cardTag({ x, y, width, height, name, lane, lines }: Card, colours: Colours): string {
  const isTopic = lane === "topic";
  const rows = isTopic ? lines : [lines.join(", ")];
  const top = y + (isTopic ? TOPIC_HEIGHT + 16 : 48);
  const small = {
    "font-family": "'JetBrains Mono', Menlo, Consolas, monospace",
    "font-size": 11,
    fill: colours["text-muted"],
  };
  const fitted = (text: string, letter: number): string =>
    escaped(shortened(text, Math.floor((width - 24) / letter)));
  const parts = [
    tag("title", {}, escaped(name)),
    tag("rect", {
      x,
      y,
      width,
      height,
      rx: 10,
      fill: colours[isTopic ? "accent-soft" : "raised"],
      stroke: colours["line-strong"],
    }),
    tag(
      "text",
      { x: x + 12, y: y + 25, "font-size": 13, "font-weight": 600, fill: colours.text },
      fitted(name, 7.6),
    ),
    ...rows.map((row, index) =>
      tag("text", { x: x + 12, y: top + index * SUBTOPIC_HEIGHT, ...small }, fitted(row, 6.7)),
    ),
  ];
  return tag("g", {}, parts.join(""));
}

/** `content` is markup. Users' text never goes into an attribute. */
function tag(name: string, attributes: Record<string, string | number>, content = ""): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${value}"`);
  return `<${name}${written.join("")}>${content}</${name}>`;
}

function escaped(text: string): string {
  // XML has no way at all to write most control characters.
  return text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
