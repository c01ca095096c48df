import { createContext, useContext } from "react";
import type { AlertRule, Endpoint, Source } from "../api/generated";

/** The start of a rule, from a row or a chart. The form fills in the rest. */
export type RuleSeed = Pick<AlertRule, "source"> &
  Partial<Pick<AlertRule, "topic" | "party" | "entity" | "metric">>;

/** The ways from one view into another. The shell provides them, as features do not import each other. */
export type Jumps = {
  /** The charts and figures of a queue, an exchange or a node, or with `broker`, the overview. */
  showFigures: (source: Source, entity: string) => void;
  /** The health of one endpoint, or of all. */
  showHealth: (endpoint?: Endpoint) => void;
  /** The failed messages of a party, of the queue where they failed, of the one that held them, or all. */
  showFailed: (whose?: { party: string } | { queue: string } | { source: string }) => void;
  showDeploy: () => void;
  /** Opens the form of a new rule over the current view. */
  makeAlert: (seed: RuleSeed) => void;
};

export const JumpsContext = createContext<Jumps | null>(null);

export function useJumps(): Jumps {
  const jumps = useContext(JumpsContext);
  if (!jumps) throw new Error("There is no shell around this view");
  return jumps;
}
