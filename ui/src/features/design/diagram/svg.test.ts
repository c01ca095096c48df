import { expect, test } from "vitest";
import { toSvg } from "./svg";

test("users' text stays text", () => {
  const text = '</text><script>"&\u0000';
  const card = { x: 0, y: 0, width: 900, height: 60, lane: "topic", name: text, lines: [text] };
  const edge = { party: text, direction: "send", patterns: [text] };
  const picture = { cards: [card], arrows: [{ edge, from: card, to: card }], titles: [], bounds: card };
  const svg = toSvg(picture, text, {}).text;
  expect(svg).not.toContain("<script");
  expect(svg).not.toContain("\u0000");
  expect(svg).toContain('>&#60;/text&#62;&#60;script&#62;"&#38;\ufffd</text>');
});
