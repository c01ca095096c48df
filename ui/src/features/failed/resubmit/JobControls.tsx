import { Play } from "lucide-react";
import { type ReactElement, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { ResubmitJob } from "../../../api/generated";
import { refresh, useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { ConfirmDialog } from "../../../components/ConfirmDialog";
import { counted } from "../../../components/format";
import { toastError } from "../../../components/Toasts";
import { destinationOf, paceOf, settled } from "./jobs";
import { resume, useSending } from "./sending";

export function CancelButton({ job: { id } }: { job: ResubmitJob }): ReactElement {
  const [isAsked, setAsked] = useState(false);
  async function cancel(): Promise<void> {
    await call("resubmit.cancel", { id });
    setAsked(true);
    await refresh("resubmit.list");
  }
  return (
    <Button needs="resubmit.cancel" disabled={isAsked} onClick={() => cancel().catch(toastError)}>
      {isAsked ? "Stopping…" : "Cancel"}
    </Button>
  );
}

export function ResumeButton({ onClick }: { onClick: () => void }): ReactElement {
  return (
    <Button needs="resubmit.resume" icon={Play} onClick={onClick}>
      Resume…
    </Button>
  );
}

type ResumeProps = { target: Target; guard: string | null; job: ResubmitJob; onClose: () => void };

export function ResumeDialog({ target, guard, job, onClose }: ResumeProps): ReactElement {
  const { to_group } = job.options;
  const pace = paceOf(job).join("; ");
  const { starting } = useSending(target);
  const solutions = useReading("solution.list", {}).data?.solutions;
  const groups = solutions?.find(({ id, name }) => [id, name].includes(target.solution))?.groups;
  const isProtected = groups?.find(({ name }) => name === to_group)?.protected;
  return (
    <ConfirmDialog
      title={`Resume with ${counted(job.total - settled(job), "message")}?`}
      description={`The rest go ${destinationOf(job)}${pace && ` (${pace})`}. What was sent is not sent again.`}
      action="Resume"
      ready={!starting}
      guard={to_group && isProtected ? to_group : guard}
      onConfirm={(confirm) => void resume(target, job, confirm)}
      onClose={onClose}
    />
  );
}
