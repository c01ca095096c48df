import { Rocket } from "lucide-react";
import { type ReactNode, useState } from "react";
import { asApiError, call, needsPassword, type Target } from "../../api/client";
import type { ApiError } from "../../api/generated";
import { Button } from "../../components/Button";
import { ConfirmDialog } from "../../components/ConfirmDialog";
import { ErrorNotice } from "../../components/Notice";
import { Remedy } from "../../components/State";
import { showClient } from "./clients";

export type Connecting = {
  connect: (party: string) => void;
  /** The party whose connection is being made. */
  party: string | null;
  /** The party that was last connected from this view. */
  newest: string | null;
  /** To be rendered: a protected group's question, and why the last attempt failed. */
  view: ReactNode;
};

export function useConnecting(target: Target, guard: string | null, onShowDeploy: () => void): Connecting {
  const [asking, setAsking] = useState<string | null>(null);
  const [party, setParty] = useState<string | null>(null);
  const [newest, setNewest] = useState<string | null>(null);
  const [failure, setFailure] = useState<{ party: string; error: ApiError } | null>(null);

  async function open(party: string, confirm?: string): Promise<void> {
    setParty(party);
    setFailure(null);
    try {
      const client = await call("client.open", { ...target, party, confirm });
      setNewest(party);
      showClient(target, client);
    } catch (error) {
      setFailure({ party, error: asApiError(error) });
    }
    setParty((now) => (now === party ? null : now));
  }

  function connect(party: string): void {
    if (guard === null) void open(party);
    else setAsking(party);
  }

  function remedies(party: string, error: ApiError): ReactNode {
    const retry = (): void => connect(party);
    return (
      <>
        {error.code === "not_deployed" || error.code === "not_found" ? (
          <Button icon={Rocket} onClick={onShowDeploy}>
            Go to Deploy
          </Button>
        ) : (
          <Remedy error={error} target={target} onRetry={retry} />
        )}
        {needsPassword(error) && <Button onClick={retry}>Try again</Button>}
        <Button tone="quiet" onClick={() => setFailure(null)}>
          Dismiss
        </Button>
      </>
    );
  }

  const view = (
    <>
      {failure && <ErrorNotice error={failure.error} actions={remedies(failure.party, failure.error)} />}
      {asking !== null && (
        <ConfirmDialog
          title={`Connect to ${target.group} as ${asking}?`}
          description="What you send reaches the real receivers. Nothing is taken from a queue until you turn receiving on."
          action="Connect"
          guard={guard}
          onConfirm={(confirm) => void open(asking, confirm)}
          onClose={() => setAsking(null)}
        />
      )}
    </>
  );
  return { connect, party, newest, view };
}
