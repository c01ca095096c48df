import {
  ChartLine,
  HeartPulse,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
  ScrollText,
  Server,
  Split,
} from "lucide-react";
import type { Tab } from "./desk";

export const TABS: Array<{ value: Tab; label: string; command: string; icon: LucideIcon }> = [
  { value: "health", label: "Health", command: "Show health", icon: HeartPulse },
  { value: "overview", label: "Overview", command: "Show the overview and nodes", icon: ChartLine },
  { value: "queues", label: "Queues", command: "Show queues", icon: Inbox },
  { value: "exchanges", label: "Exchanges", command: "Show exchanges", icon: Split },
  { value: "cluster", label: "Cluster", command: "Show the cluster", icon: Server },
  { value: "dashboard", label: "Dashboard", command: "Show the dashboard", icon: LayoutDashboard },
  { value: "log", label: "Log", command: "Show the broker's log", icon: ScrollText },
];
