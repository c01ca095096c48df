import { Bug, CircleHelp, Inbox, Layers, type LucideIcon, Radio, Shapes, Users, Zap } from "lucide-react";
import type { Facet } from "../../../api/generated";
import { reasonText } from "../reasons";

export const FACETS: Record<Facet, { label: string; icon: LucideIcon }> = {
  cause: { label: "Cause", icon: Zap },
  party: { label: "Party", icon: Users },
  queue: { label: "Queue", icon: Layers },
  topic: { label: "Topic", icon: Radio },
  message_type: { label: "Message type", icon: Shapes },
  exception_type: { label: "Exception type", icon: Bug },
  reason: { label: "Reason", icon: CircleHelp },
  source: { label: "Source", icon: Inbox },
};

export const EVERY_FACET = Object.keys(FACETS) as Facet[];

export function valueText(facet: Facet, value: string): string {
  if (value === "") return "Not known";
  // The cause of a failure without an error is its reason.
  return facet === "reason" || facet === "cause" ? reasonText(value) : value;
}
