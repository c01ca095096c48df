import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { ApiError } from "../api/generated";
import type { Tone } from "./Badge";
import { Diagnostics } from "./Diagnostics";

type Props = { tone: Tone; title: ReactNode; actions?: ReactNode; children?: ReactNode };

export function Notice({ tone, title, actions, children }: Props): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="notice-text">
        <strong>{title}</strong>
        {children}
      </div>
      {actions && <div className="notice-actions">{actions}</div>}
    </div>
  );
}

export function ErrorNotice({ error, actions }: { error: ApiError; actions?: ReactNode }): ReactElement {
  return (
    <Notice tone="bad" title={error.message} actions={actions}>
      {error.hint && <p>{error.hint}</p>}
      {error.diagnostics.length > 0 && <Diagnostics diagnostics={error.diagnostics} />}
    </Notice>
  );
}

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  bad: CircleAlert,
};
