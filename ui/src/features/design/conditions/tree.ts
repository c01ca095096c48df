// Reshapes a condition. A path holds child indexes from the root, and the child of a `not` is 0.

import type { Condition, Literal, OperatorChoice } from "../../../api/generated";

export type Path = number[];

export const BLANK: Condition = {
  kind: "leaf",
  operand: { kind: "json", path: "" },
  op: "=",
  value: { kind: "text", value: "" },
};

export function childrenOf(condition: Condition): Condition[] {
  if (condition.kind === "leaf") return [];
  return condition.kind === "not" ? [condition.condition] : condition.conditions;
}

/** Puts any number of rows in the place of one. Where only one fits, several go under an `all`. */
export function replace(root: Condition, path: Path, rows: Condition[]): Condition {
  return one(spliced(root, path, rows)) ?? BLANK;
}

/** A branch that loses its last row goes with it. */
function spliced(node: Condition, [index, ...rest]: Path, rows: Condition[]): Condition[] {
  if (index === undefined || node.kind === "leaf") return rows;
  const children = childrenOf(node).flatMap((child, at) =>
    at === index ? spliced(child, rest, rows) : [child],
  );
  const only = one(children);
  if (!only) return [];
  return [node.kind === "not" ? { kind: "not", condition: only } : { kind: node.kind, conditions: children }];
}

function one(rows: Condition[]): Condition | undefined {
  return rows.length > 1 ? { kind: "all", conditions: rows } : rows[0];
}

export function depthOf(condition: Condition): number {
  return 1 + Math.max(0, ...childrenOf(condition).map(depthOf));
}

export function isNumber(text: string): boolean {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text.trim()) && Number.isFinite(Number(text));
}

export function isWellTyped(literal: Literal | null): boolean {
  if (literal?.kind === "list") return literal.value.every(isWellTyped);
  return literal?.kind !== "number" || isNumber(literal.value);
}

/** A request cannot carry a number that is none. */
export function isSendable(condition: Condition): boolean {
  return condition.kind === "leaf" ? isWellTyped(condition.value) : childrenOf(condition).every(isSendable);
}

/** Without the values that cannot be sent, so that the other rows can still be tried. */
export function sendable(condition: Condition): Condition {
  if (condition.kind === "leaf")
    return isWellTyped(condition.value) ? condition : { ...condition, value: null };
  if (condition.kind === "not") return { kind: "not", condition: sendable(condition.condition) };
  return { kind: condition.kind, conditions: condition.conditions.map(sendable) };
}

export type Single = Exclude<Literal, { kind: "list" }>;

export function retyped({ value }: Single, kind: Single["kind"]): Single {
  return kind === "boolean" ? { kind, value: `${value}` !== "false" } : { kind, value: `${value}` };
}

/** The value for another operator, with as much as possible of what was typed. */
export function fitted(value: Literal | null, takes: OperatorChoice["takes"]): Literal | null {
  if (takes === "nothing") return null;
  if (takes === "list" && value?.kind === "list") return value;
  const first = value?.kind === "list" ? value.value[0] : value;
  const single: Single = first && first.kind !== "list" ? first : { kind: "text", value: "" };
  const text = `${single.value}`;
  if (takes === "list") return { kind: "list", value: [single] };
  if (takes === "ordered") return retyped(single, text === "" || isNumber(text) ? "number" : "text");
  return takes === "text" ? retyped(single, "text") : single;
}
