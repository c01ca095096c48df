import { expect, test } from "vitest";
import { around } from "./geometry";
import { layOut } from "./layout";

function layOutParties(topics, parties) {
  const solution = {
    topics: topics.map((name) => ({ name, subtopics: [] })),
    parties: Object.entries(parties).map(([name, { send = [], receive = [] }]) => ({ name, send, receive })),
  };
  const edges = solution.parties.flatMap((party) =>
    ["send", "receive"].flatMap((direction) =>
      party[direction].map((topic) => ({ party: party.name, topic, direction })),
    ),
  );
  return layOut(solution, edges);
}

const centre = (boxes, id) => boxes.filter((box) => box.id === id).map(({ y, height }) => y + height / 2)[0];

test("a party appears on each side that it uses, and an idle one still appears", () => {
  const boxes = layOutParties(["Orders"], { Both: { send: ["Orders"], receive: ["Orders"] }, Idle: {} });
  expect(boxes.map(({ id }) => id)).toEqual(["send:Both", "send:Idle", "topic:Orders", "receive:Both"]);
});

test("a lone receiver is level with its topic, whatever the order of declaration", () => {
  const boxes = layOutParties(["A", "B"], { OfB: { receive: ["B"] }, OfA: { receive: ["A"] } });
  expect(centre(boxes, "receive:OfA")).toBe(centre(boxes, "topic:A"));
  expect(centre(boxes, "receive:OfB")).toBe(centre(boxes, "topic:B"));
});

test("crowded receivers never overlap", () => {
  const topics = ["A", "B", "C"];
  const parties = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`P${n}`, { receive: [topics[n % 3]] }]),
  );
  const lane = layOutParties(topics, parties).filter((box) => box.lane === "receive");
  expect(lane).toHaveLength(30);
  for (const [index, box] of lane.slice(1).entries()) {
    expect(box.y).toBeGreaterThan(lane[index].y + lane[index].height);
  }
});

test("a large solution is cut into bands, each party beside its topic", () => {
  const topics = Array.from({ length: 200 }, (_, n) => `T${n}`);
  const parties = Object.fromEntries(
    Array.from({ length: 800 }, (_, n) => [`P${n}`, { receive: [topics[n % 200]] }]),
  );
  const boxes = layOutParties(topics, parties);
  const { width, height } = around(boxes);
  expect(width / height).toBeGreaterThan(0.8);
  expect(width / height).toBeLessThan(2);
  const [topic, party] = ["topic:T150", "receive:P350"].map((id) => boxes.find((box) => box.id === id));
  expect(party.x - topic.x).toBe(300);
  expect(Math.abs(party.y - topic.y)).toBeLessThan(200);
});
