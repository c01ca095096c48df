// How two texts differ, cut down to what a person can read.

import { diffArrays, diffWordsWithSpace } from "diff";

export type Piece = { text: string; isChanged: boolean };

/** A gap stands for `number` lines that are the same, and a rest for as many that are not shown. */
export type Line = { kind: "same" | "removed" | "added" | "gap" | "rest"; number: number; pieces: Piece[] };

const CONTEXT = 3;
const MOST_LINES = 600;
/** Characters that are kept at each end of a long piece. */
const EDGE = 80;
const MOST_BY_WORD = 4000;

export function difference(before: string, after: string): Line[] {
  const [old, next] = [before.split("\n"), after.split("\n")];
  const [head, tail] = commonEnds(old, next);
  const [gone, come] = [old.slice(head, old.length - tail), next.slice(head, next.length - tail)];
  const middle = diffArrays(gone, come, { timeout: 200 }) ?? [
    { value: gone, removed: true, added: false },
    { value: come, removed: false, added: true },
  ];
  const same = (value: string[]) => ({ value, removed: false, added: false });
  const runs = [same(old.slice(0, head)), ...middle, same(old.slice(old.length - tail))];

  const lines: Line[] = [];
  const numbers = { old: 1, next: 1 };
  let unshown = 0;
  for (const [at, { value, removed, added }] of runs.entries()) {
    const kind = removed ? "removed" : added ? "added" : "same";
    const neighbour = runs[removed ? at + 1 : at - 1];
    const others = (removed && neighbour?.added) || (added && neighbour?.removed) ? neighbour.value : [];
    const add = (from: number, to: number): void => {
      for (let row = from; row < to; row++) {
        if (lines.length >= MOST_LINES) {
          unshown += kind === "same" ? 0 : to - row;
          return;
        }
        const number = (removed ? numbers.old : numbers.next) + row;
        lines.push({ kind, number, pieces: piecesOf(value[row] as string, others[row]).map(clip) });
      }
    };
    const [lead, trail] = [at === 0 ? 0 : CONTEXT, at === runs.length - 1 ? 0 : CONTEXT];
    const hidden = kind === "same" ? value.length - lead - trail : 0;
    if (hidden > 1) {
      add(0, lead);
      if (lines.length < MOST_LINES) lines.push({ kind: "gap", number: hidden, pieces: [] });
      add(lead + hidden, value.length);
    } else add(0, value.length);
    if (!added) numbers.old += value.length;
    if (!removed) numbers.next += value.length;
  }
  return unshown > 0 ? [...lines, { kind: "rest", number: unshown, pieces: [] }] : lines;
}

/** Marks what a line does not share with the one that it replaces, or that replaces it. */
function piecesOf(line: string, other: string | undefined): Piece[] {
  if (other === undefined) return [{ text: line, isChanged: false }];
  const words =
    line.length + other.length <= MOST_BY_WORD && diffWordsWithSpace(line, other, { maxEditLength: 60 });
  if (words) {
    return words
      .filter(({ added }) => !added)
      .map(({ value, removed }) => ({ text: value, isChanged: removed }));
  }
  const [head, tail] = commonEnds(line, other);
  return [
    { text: line.slice(0, head), isChanged: false },
    { text: line.slice(head, line.length - tail), isChanged: true },
    { text: line.slice(line.length - tail), isChanged: false },
  ];
}

function commonEnds(first: ArrayLike<string>, second: ArrayLike<string>): [number, number] {
  const most = Math.min(first.length, second.length);
  let [head, tail] = [0, 0];
  while (head < most && first[head] === second[head]) head++;
  while (head + tail < most && first[first.length - 1 - tail] === second[second.length - 1 - tail]) tail++;
  return [head, tail];
}

function clip({ text, isChanged }: Piece): Piece {
  const edge = isChanged ? 10 * EDGE : EDGE;
  const shown = text.length > 3 * edge ? `${text.slice(0, edge)} … ${text.slice(-edge)}` : text;
  return { text: shown.replaceAll("\r", isChanged ? "␍" : ""), isChanged };
}
