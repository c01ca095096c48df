// What a view shows when it has nothing else to: empty, loading, failed or offline.

import { CircleAlert, KeyRound, Lock, type LucideIcon, RefreshCw, ShieldX, Unplug } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { needsPassword, type Target } from "../api/client";
import type { ApiError, ErrorCode } from "../api/generated";
import type { Tone } from "./Badge";
import { Button, Spinner } from "./Button";
import { askPassword } from "./PasswordDialog";
import { VhostRemedy } from "./VhostRemedy";

type Props = { icon: LucideIcon; tone?: Tone; title: string; actions?: ReactNode; children?: ReactNode };

export function EmptyState({ icon: Icon, tone = "neutral", title, actions, children }: Props): ReactElement {
  return (
    <div className="state">
      <span className={`state-icon tone-${tone}`}>
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function LoadingState({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="state loading" role="status">
      <Spinner />
      <p>{children}</p>
    </div>
  );
}

type ErrorProps = { error: ApiError; target?: Target; onRetry: () => void };

const ERROR_ICONS: Partial<Record<ErrorCode, LucideIcon>> = {
  broker_unreachable: Unplug,
  service_unreachable: Unplug,
  tls: ShieldX,
};

export function ErrorState(props: ErrorProps): ReactElement {
  const { error } = props;
  if (error.code === "forbidden") {
    return (
      <EmptyState icon={Lock} title={error.message}>
        {error.hint}
      </EmptyState>
    );
  }
  const icon = needsPassword(error) ? KeyRound : (ERROR_ICONS[error.code] ?? CircleAlert);
  return (
    <EmptyState icon={icon} tone="bad" title={error.message} actions={<Remedy {...props} />}>
      {error.hint}
    </EmptyState>
  );
}

/** The button that is most likely to get past an error. */
export function Remedy({ error, target, onRetry }: ErrorProps): ReactElement {
  return target && needsPassword(error) ? (
    <Button needs="group.password" icon={KeyRound} onClick={() => askPassword(target)}>
      Enter password
    </Button>
  ) : (
    <>
      {target && error.code === "vhost_missing" && <VhostRemedy target={target} />}
      <Button icon={RefreshCw} onClick={onRetry}>
        Try again
      </Button>
    </>
  );
}
