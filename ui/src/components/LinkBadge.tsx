import { CircleCheck, CircleDashed, CirclePause, type LucideIcon, OctagonX, Unplug } from "lucide-react";
import type { ReactElement } from "react";
import type { LinkRow, LinkState } from "../api/generated";
import { Badge, type Tone } from "./Badge";

/** In rising order of concern. */
export const LINK_STATES: Record<LinkState, { word: string; tone: Tone; icon: LucideIcon }> = {
  running: { word: "Running", tone: "good", icon: CircleCheck },
  unknown: { word: "Unknown", tone: "neutral", icon: CircleDashed },
  not_deployed: { word: "Not deployed", tone: "accent", icon: CircleDashed },
  blocked: { word: "Blocked", tone: "bad", icon: CirclePause },
  refused: { word: "Refused", tone: "bad", icon: OctagonX },
  down: { word: "Down", tone: "bad", icon: Unplug },
  stopped: { word: "No shovel", tone: "bad", icon: OctagonX },
};

export type LinkSum = Pick<LinkRow, "state" | "reason" | "waiting" | "rate">;

/** Several rows as one: the worst state, and the sums of what is known. */
export function sumUp(rows: LinkRow[]): LinkSum | undefined {
  const order = Object.keys(LINK_STATES);
  const worst = rows.toSorted((a, b) => order.indexOf(b.state) - order.indexOf(a.state))[0];
  const sum = (key: "waiting" | "rate"): number | null =>
    rows.some((row) => row[key] !== null) ? rows.reduce((all, row) => all + (row[key] ?? 0), 0) : null;
  return worst && { state: worst.state, reason: worst.reason, waiting: sum("waiting"), rate: sum("rate") };
}

export function LinkBadge({ state, reason }: Pick<LinkRow, "state" | "reason">): ReactElement {
  const { word, tone, icon } = LINK_STATES[state];
  return (
    <Badge tone={tone} icon={icon} title={reason}>
      {word}
    </Badge>
  );
}
