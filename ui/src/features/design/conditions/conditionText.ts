import type { Condition, Literal, Operand, When } from "../../../api/generated";

/** A condition on one line, to be read. It is never parsed back. */
export function conditionText(condition: Condition): string {
  switch (condition.kind) {
    case "leaf": {
      const { operand, op, value } = condition;
      const test = `${operandText(operand)} ${op === "empty" ? "is empty" : op.replace("_", " ")}`;
      return value === null ? test : `${test} ${literalText(value)}`;
    }
    case "not":
      return `not (${conditionText(condition.condition)})`;
    default:
      return condition.conditions
        .map((part) => ("conditions" in part ? `(${conditionText(part)})` : conditionText(part)))
        .join(` ${{ all: "and", any: "or", xor: "xor" }[condition.kind]} `);
  }
}

export function whenText(when: When): string {
  return when.kind === "named" ? when.name : conditionText(when.condition);
}

function operandText(operand: Operand): string {
  if (operand.kind === "body") return "body";
  if (operand.kind === "header") return `header ${operand.name}`;
  return operand.kind === "property" ? operand.name : operand.path;
}

function literalText(literal: Literal): string {
  if (literal.kind === "list") return `[${literal.value.map(literalText).join(", ")}]`;
  return literal.kind === "text" ? JSON.stringify(literal.value) : `${literal.value}`;
}
