import {
  AppWindow,
  Bell,
  Boxes,
  Cable,
  FlaskConical,
  Funnel,
  Hash,
  Inbox,
  Link2,
  type LucideIcon,
  ScrollText,
  Send,
  Server,
  Split,
} from "lucide-react";
import type { Element } from "../../api/generated";

export const ELEMENT_ICONS: Record<Element["kind"], LucideIcon> = {
  solution: Boxes,
  topic: Hash,
  party: AppWindow,
  condition: Funnel,
  test: FlaskConical,
  group: Server,
  link: Cable,
  alert: Bell,
  channel: Send,
  exchange: Split,
  queue: Inbox,
  binding: Link2,
  policy: ScrollText,
};

export const KIND_NAMES: Record<Element["kind"], { one: string; many: string }> = {
  solution: { one: "Solution", many: "Solutions" },
  topic: { one: "Topic", many: "Topics" },
  party: { one: "Party", many: "Parties" },
  condition: { one: "Condition", many: "Conditions" },
  test: { one: "Routing test", many: "Routing tests" },
  group: { one: "Group", many: "Groups" },
  link: { one: "Link", many: "Links" },
  alert: { one: "Alert rule", many: "Alert rules" },
  channel: { one: "Channel", many: "Channels" },
  exchange: { one: "Exchange", many: "Exchanges" },
  queue: { one: "Queue", many: "Queues" },
  binding: { one: "Binding", many: "Bindings" },
  policy: { one: "Policy", many: "Policies" },
};
