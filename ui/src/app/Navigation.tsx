import {
  Activity,
  ArrowDownToLine,
  Bell,
  FlaskConical,
  type LucideIcon,
  MailWarning,
  Rocket,
  Workflow,
} from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useFailures, usePending } from "../api/broker";
import type { Target } from "../api/client";
import { Badge, type Tone } from "../components/Badge";
import { useCommands } from "../components/commands";
import { count, counted } from "../components/format";
import { MODIFIER } from "../components/shortcuts";
import { useAlerts } from "../features/alerts/readings";
import { SEVERITIES } from "../features/alerts/words";
import { useReceivers } from "../features/test/clients";
import { showView, useWorkspace, type View } from "./workspace";

export function Navigation({ target, revision }: { target: Target | null; revision: number }): ReactElement {
  const { changes, drift } = usePending(target, revision);
  const failures = useFailures(target);
  const alerts = useAlerts(target, revision).data;
  const receivers = useReceivers(target);
  return (
    <nav className="navigation" aria-label="Views">
      <Link view="design" label="Design" icon={Workflow} digit="1" />
      <Link
        view="deploy"
        label="Deploy"
        icon={Rocket}
        digit="2"
        badge={changes.length + drift.length}
        tone={drift.length > 0 ? "warning" : "accent"}
      />
      <Link view="monitor" label="Monitor" icon={Activity} digit="3" />
      <Link view="failed" label="Failed" icon={MailWarning} digit="4" badge={failures.total} tone="bad" />
      <Link
        view="alerts"
        label="Alerts"
        icon={Bell}
        digit="5"
        badge={alerts?.unattended}
        tone={SEVERITIES[alerts?.severity ?? "info"].tone}
      />
      <Link view="test" label="Test" icon={FlaskConical} digit="6">
        {receivers > 0 && (
          <Badge
            tone="accent"
            icon={ArrowDownToLine}
            title={`${counted(receivers, "test client is", "test clients are")} receiving`}
          >
            {count(receivers)}
            <span className="visually-hidden"> receiving</span>
          </Badge>
        )}
      </Link>
    </nav>
  );
}

type LinkProps = {
  view: View;
  label: string;
  icon: LucideIcon;
  digit: string;
  badge?: number;
  tone?: Tone;
  children?: ReactNode;
};

function Link({ view, label, icon: Icon, digit, badge = 0, tone, children }: LinkProps): ReactElement {
  const current = useWorkspace((workspace) => workspace.view === view);
  useCommands([
    {
      section: "Go to",
      title: `Go to ${label}`,
      icon: Icon,
      keys: [`mod+${digit}`],
      whileTyping: true,
      run: () => showView(view),
    },
  ]);
  return (
    <button
      type="button"
      title={`${label} (${MODIFIER}${digit})`}
      aria-current={current ? "page" : undefined}
      aria-keyshortcuts={`Control+${digit} Meta+${digit}`}
      onClick={() => showView(view)}
    >
      <Icon />
      <span>{label}</span>
      {badge > 0 && <Badge tone={tone}>{badge > 9999 ? "9,999+" : count(badge)}</Badge>}
      {children}
    </button>
  );
}
