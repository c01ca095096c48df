import {
  CircleCheck,
  CircleDashed,
  CirclePause,
  type LucideIcon,
  OctagonX,
  TriangleAlert,
} from "lucide-react";
import type { ReactElement } from "react";
import type { HealthState } from "../api/generated";
import { Badge, type Tone } from "./Badge";

/** `concern` orders the states, from the least to the most. */
export const HEALTH: Record<HealthState, { word: string; tone: Tone; icon: LucideIcon; concern: number }> = {
  unknown: { word: "Unknown", tone: "neutral", icon: CircleDashed, concern: 0 },
  idle: { word: "Idle", tone: "neutral", icon: CirclePause, concern: 1 },
  running: { word: "Running", tone: "good", icon: CircleCheck, concern: 2 },
  degraded: { word: "Degraded", tone: "warning", icon: TriangleAlert, concern: 3 },
  failed: { word: "Failed", tone: "bad", icon: OctagonX, concern: 4 },
};

export function HealthBadge({ state, title }: { state: HealthState; title?: string }): ReactElement {
  const { word, tone, icon } = HEALTH[state];
  return (
    <Badge tone={tone} icon={icon} title={title}>
      {word}
    </Badge>
  );
}
