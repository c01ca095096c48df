import type { Step, StepResult } from "../../../api/generated";

/** A step of a plan, or of a deployment with how it ended. */
export type Listed = Step & Partial<Pick<StepResult, "outcome" | "error">>;

export type Lens = "all" | "risky" | "blocked" | "drift" | "plain" | "failed" | "skipped";
export type StepFilter = { lens: Lens; search: string };

export const NO_FILTER: StepFilter = { lens: "all", search: "" };

export const LENSES: Record<Lens, { label: string; shows: (step: Listed) => boolean }> = {
  all: { label: "All", shows: () => true },
  failed: { label: "Failed", shows: ({ outcome }) => outcome === "failed" },
  skipped: { label: "Not done", shows: ({ outcome }) => outcome === "skipped" },
  risky: { label: "Risky", shows: ({ risk, blocked }) => risk !== "safe" && blocked === null },
  blocked: { label: "Blocked", shows: ({ blocked }) => blocked !== null },
  drift: { label: "Drift", shows: ({ drift }) => drift },
  plain: { label: "Plain objects", shows: ({ plain }) => plain },
};

export function filtered(steps: Listed[], { lens, search }: StepFilter): Listed[] {
  const sought = search.trim().toLowerCase();
  const matches = ({ action, kind, name, from, topic, party, reason, consumers }: Listed): boolean =>
    [`${action} ${kind}`, name, from, topic, party, reason, ...consumers].some((text) =>
      text?.toLowerCase().includes(sought),
    );
  return steps.filter((step) => LENSES[lens].shows(step) && (sought === "" || matches(step)));
}
