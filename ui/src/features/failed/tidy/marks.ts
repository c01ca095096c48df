import type { Mark, Selection } from "../../../api/generated";

export type Question = { selection: Selection; mark: Mark; total: number };

export const WORDS: Record<
  Mark,
  { ask: (what: string) => string; doing: string; did: (what: string) => string; about: string }
> = {
  discarded: {
    ask: (what) => `Discard ${what}`,
    doing: "Discarding",
    did: (what) => `Discarded ${what}`,
    about: "Nothing is sent or deleted. They move to Discarded, and can be restored from there.",
  },
  resolved: {
    ask: (what) => `Mark ${what} as resolved`,
    doing: "Marking as resolved",
    did: (what) => `Marked ${what} as resolved`,
    about: "Nothing is sent. They move to Resolved, and are removed when their retention ends.",
  },
  unresolved: {
    ask: (what) => `Restore ${what}`,
    doing: "Restoring",
    did: (what) => `Restored ${what}`,
    about: "They move back to Unresolved, where they can be resubmitted.",
  },
};
