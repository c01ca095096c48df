// The engine knows a subscription by its index, which shifts when someone else removes one.
// A form knows it by its pattern instead, and looks the index up as it saves.

import type { Direction, Subscription } from "../../../api/generated";

export function fieldsOf(list: Subscription[], direction: Direction): string[] {
  const seen = new Map<string, number>();
  return list.map(({ topic }) => {
    seen.set(topic, (seen.get(topic) ?? 0) + 1);
    return `${direction}.${topic} ${seen.get(topic)}`;
  });
}

export function newField(direction: Direction): string {
  return `${direction}.new`;
}
