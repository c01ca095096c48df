import { AppWindow, Boxes, FlaskConical, Funnel, Hash, type LucideIcon, Server } from "lucide-react";
import type { Element } from "../../api/generated";

export const ELEMENT_ICONS: Record<Element["kind"], LucideIcon> = {
  solution: Boxes,
  topic: Hash,
  party: AppWindow,
  condition: Funnel,
  test: FlaskConical,
  group: Server,
};
