import type { PatternChoice } from "../../../api/generated";

export type Choice = { pattern: string; depth: number; note: string };

/** The topic tree as one list: each topic, and under it its wildcards. */
export function choicesOf(tree: PatternChoice[]): Choice[] {
  return tree.flatMap(({ topic, depth, one_level, all_levels }) =>
    [
      { pattern: topic, depth, note: all_levels ? "itself only" : "" },
      { pattern: all_levels, depth: depth + 1, note: "and all below" },
      { pattern: one_level, depth: depth + 1, note: "one level below" },
    ].filter((choice): choice is Choice => choice.pattern !== null),
  );
}

/** Those that hold the text. A whole pattern, or one that none holds, shows all, with its own root first. */
export function narrow(choices: Choice[], text: string, most: number): Choice[] {
  const typed = text.trim();
  const holding = choices.filter(({ pattern }) => pattern.toLowerCase().includes(typed.toLowerCase()));
  const family = choices.filter(({ pattern }) => rootOf(pattern) === rootOf(typed));
  const isWhole = family.some(({ pattern }) => pattern === typed);
  if (holding.length > 0 && !(isWhole && family.length <= most)) return holding;
  return [...family, ...choices.filter(({ pattern }) => rootOf(pattern) !== rootOf(typed))];
}

function rootOf(pattern: string): string {
  return pattern.split(".", 1)[0] as string;
}
