// The message that each party is about to send. It survives a restart, but for a file or a very long body.

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Attachment } from "./attachment";

export type Draft = {
  topic: string;
  headers: Record<string, string>;
  properties: Record<string, string>;
  body: string;
  /** Sent in place of the typed body. */
  file: Attachment | null;
  /** As typed, like the rate. */
  count: string;
  rate: string;
  /** The form is put away, to leave room for arrivals. */
  folded: boolean;
};

/** The browser's storage holds a few megabytes in all. */
export const KEPT_BODY_LENGTH = 100_000;

const BLANK: Draft = {
  topic: "",
  headers: {},
  properties: {},
  body: "",
  file: null,
  count: "1",
  rate: "",
  folded: false,
};

const useDrafts = create<Record<string, Draft>>()(
  persist(() => ({}), {
    name: "harebell.messages",
    partialize: (drafts) =>
      Object.fromEntries(
        Object.entries<Draft>(drafts).map(([key, draft]) => [
          key,
          { ...draft, file: null, body: draft.body.length > KEPT_BODY_LENGTH ? "" : draft.body },
        ]),
      ),
  }),
);

export function useDraft(solution: string, party: string): [Draft, (change: Partial<Draft>) => void] {
  const key = `${solution}/${party}`;
  return [
    useDrafts((drafts) => drafts[key] ?? BLANK),
    (change) => void useDrafts.setState((drafts) => ({ [key]: { ...BLANK, ...drafts[key], ...change } })),
  ];
}

/** Undefined for text that is no whole number from 1 up. */
export function parseCount(text: string): number | undefined {
  return /^[1-9]\d{0,8}$/.test(text.trim()) ? Number(text) : undefined;
}

/** Null is no limit, and undefined is text that is no rate. */
export function parseRate(text: string): number | null | undefined {
  if (text.trim() === "") return null;
  return /^\d{0,9}\.?\d{1,9}$/.test(text.trim()) && Number(text) > 0 ? Number(text) : undefined;
}
