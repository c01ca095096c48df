import { type ReactElement, useMemo } from "react";
import { sumKnown, useIsDeploying } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { QueueRow } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { isHolding } from "../roles";

type Props = { target: Target; queues: QueueRow[]; onShowDeploy: () => void };

/** Says why messages are not where their consumers look for them. */
export function Holding({ target, queues, onShowDeploy }: Props): ReactElement | undefined {
  const isDeploying = useIsDeploying(target);
  const holding = useMemo(() => queues.filter(isHolding), [queues]);
  if (holding.length === 0) return undefined;
  const messages = sumKnown(holding.map(({ total }) => total));
  return (
    <Notice
      tone={isDeploying ? "accent" : "warning"}
      title={`A queue is being replaced, with ${messages === null ? "messages" : counted(messages, "message")} in ${counted(holding.length, "holding queue")}`}
      actions={<Button onClick={onShowDeploy}>Open Deploy</Button>}
    >
      <p>
        {isDeploying
          ? "They go back before the deployment ends."
          : "They go back when a deployment finishes the job. If none is running elsewhere, deploy again."}
      </p>
    </Notice>
  );
}
