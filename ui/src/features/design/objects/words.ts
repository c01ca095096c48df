import type { Hazard, LinkKind, ObjectNode, PlainBinding, Standing } from "../../../api/generated";

export const STANDINGS: Record<Standing, { word: string; about: string }> = {
  listed: { word: "Adopted", about: "The solution lists it, and deploys it." },
  unlisted: { word: "Not adopted", about: "The solution does not list it, and no deployment touches it." },
  designed: {
    word: "Designed",
    about: "Harebell makes it from a solution's topics and parties. Change it there.",
  },
  built_in: { word: "Built in", about: "Every vhost has it. It can be bound to, but not changed." },
  missing: { word: "Missing", about: "Something sends messages to this name, but there is no such object." },
};

export const LINK_WORDS: Record<LinkKind, string> = {
  binding: "routes to",
  dead_letter: "dead-letters to",
  alternate: "has the alternate exchange",
};

/** How it differs from an ordinary, durable one. */
export function traitsOf({ standing, durable, auto_delete, internal, exclusive }: ObjectNode): string[] {
  const traits = { transient: !durable, "auto-delete": auto_delete, internal, exclusive };
  return standing === "missing" ? [] : Object.entries(traits).flatMap(([word, holds]) => (holds ? word : []));
}

export function toneOf(hazards: Hazard[]): "bad" | "warning" {
  return hazards.some(({ loses_messages }) => loses_messages) ? "bad" : "warning";
}

/** What a message must have to take the binding. */
export function termsOf(binding: PlainBinding): string {
  return [binding.routing_key, ...binding.arguments.map(({ key, value }) => `${key}=${value}`)]
    .filter(Boolean)
    .join(", ");
}
