import { CircleAlert, CircleDashed, Wrench } from "lucide-react";
import type { ReactElement } from "react";
import { deploymentSlot, usePending } from "../api/broker";
import type { Target } from "../api/client";
import type { Deployment } from "../api/generated";
import { useJob } from "../api/jobs";
import { Spinner } from "../components/Button";
import { count, counted } from "../components/format";
import { arrange, showDrift, showPlan } from "../features/deploy/desk";
import { showView } from "./workspace";

/** How the broker stands to the design: behind it, changed by hand, or being deployed to. */
export function DeployState({ target, revision }: { target: Target; revision: number }): ReactElement {
  const { changes, drift } = usePending(target, revision);
  const { progress, result, error } = useJob<Deployment>(deploymentSlot(target));
  const open = (turnTo: (target: Target) => void) => (): void => {
    turnTo(target);
    showView("deploy");
  };
  const showOutcome = open(() => arrange(target, { tab: "plan" }));

  if (progress) {
    return (
      <button type="button" className="badge tone-accent" onClick={showOutcome}>
        <Spinner />
        Deploying{progress.total !== null && ` ${count(progress.done)} of ${count(progress.total)}`}
      </button>
    );
  }
  return (
    <>
      {(error || result?.outcome === "failed") && (
        <button type="button" className="badge tone-bad" onClick={showOutcome}>
          <CircleAlert />
          {error ? "Deployment refused" : "Deployment failed"}
        </button>
      )}
      {changes.length > 0 && (
        <button type="button" className="badge tone-accent" onClick={open(showPlan)}>
          <CircleDashed />
          {counted(changes.length, "change")} not deployed
        </button>
      )}
      {drift.length > 0 && (
        <button type="button" className="badge tone-warning" onClick={open(showDrift)}>
          <Wrench />
          Drift: {count(drift.length)} changed on the broker
        </button>
      )}
    </>
  );
}
