// Edits and notes that are not saved yet. They are kept apart from the message, so that a bulk
// resubmit never sends half-typed text.

import { useState } from "react";
import type { FailedRow } from "../../../api/generated";

type Kind = "edit" | "note";

export type Kept<T> = {
  value: T | null;
  /** False when it is too large for the browser's storage, and so ends with the window. */
  isStored: boolean;
  set: (value: T | null) => void;
};

const MOST_STORED = 1 << 20;
const unstored = new Map<string, unknown>();

export function useDraft<T>(kind: Kind, { id, collected_at }: FailedRow): Kept<T> {
  // The id alone would match another message in another database.
  const key = `${prefixOf(kind)}${id}.${collected_at}`;
  const [value, setValue] = useState<T | null>(
    () => (unstored.get(key) as T) ?? JSON.parse(localStorage.getItem(key) ?? "null"),
  );
  return {
    value,
    isStored: !unstored.has(key),
    set(next) {
      localStorage.removeItem(key);
      unstored.delete(key);
      if (next !== null && !store(key, next)) unstored.set(key, next);
      setValue(next);
    },
  };
}

/** The messages, of any group, with edits that are not saved. */
export function unsavedIds(): Set<number> {
  const prefix = prefixOf("edit");
  const keys = [...Object.keys(localStorage), ...unstored.keys()].filter((key) => key.startsWith(prefix));
  return new Set(keys.map((key) => Number.parseInt(key.slice(prefix.length), 10)));
}

function prefixOf(kind: Kind): string {
  return `harebell.unsaved.${kind}.`;
}

function store(key: string, value: unknown): boolean {
  const refuseLong = (_: string, part: unknown): unknown => {
    if (typeof part === "string" && part.length > MOST_STORED) throw new RangeError();
    return part;
  };
  try {
    localStorage.setItem(key, JSON.stringify(value, refuseLong));
    return true;
  } catch {
    return false;
  }
}
