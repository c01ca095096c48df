import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { ChangeList } from "../../../components/ChangeList";
import { Dialog } from "../../../components/Dialog";
import { Notice } from "../../../components/Notice";
import { Segmented } from "../../../components/Segmented";
import { ErrorState, LoadingState } from "../../../components/State";
import { useRunning } from "../running";

type Subject = { target: Target; revision: number; newest: number };
type Props = Subject & { source: string | null; onNewest: () => void };

export function EarlierRevision({ source, onNewest, ...subject }: Props): ReactElement {
  const { target, revision, newest } = subject;
  const [comparing, setComparing] = useState(false);
  const actions = (
    <>
      <Button onClick={() => setComparing(true)}>Show what differs</Button>
      <Button onClick={onNewest}>Plan the newest</Button>
    </>
  );
  return (
    <>
      <Notice
        tone="accent"
        title={`Revision ${revision}${source ? `, which ${source} runs,` : ""} is not the newest design`}
        actions={actions}
      >
        <p>
          Deploying it changes {target.group} alone. The design stays at revision {newest}.
        </p>
      </Notice>
      {comparing && <DifferenceDialog {...subject} onClose={() => setComparing(false)} />}
    </>
  );
}

function DifferenceDialog({
  target,
  revision,
  newest,
  onClose,
}: Subject & { onClose: () => void }): ReactElement {
  const running = useRunning(target, newest).data?.revision ?? null;
  const [base, setBase] = useState<"newest" | "running">("newest");
  const from = (base === "running" ? running : null) ?? newest;
  const { data, error, retry } = useReading("design.compare", {
    solution: target.solution,
    from,
    to: revision,
  });

  return (
    <Dialog
      wide
      title={`How revision ${revision} differs`}
      description={`Going from revision ${from} to revision ${revision} makes these changes. A group's servers and login stay as they are today.`}
      onClose={onClose}
    >
      <div className="dialog-body revision-differences">
        {running !== null && running !== newest && running !== revision && (
          <Segmented
            label="Compared with"
            value={base}
            options={[
              { value: "newest", label: "From the newest design" },
              { value: "running", label: `From what ${target.group} runs` },
            ]}
            onChange={setBase}
          />
        )}
        {data?.changes.length === 0 && <p className="muted">These two revisions hold the same design.</p>}
        {data && <ChangeList key={from} changes={data.changes} />}
        {!data &&
          (error ? <ErrorState error={error} onRetry={retry} /> : <LoadingState>Comparing</LoadingState>)}
      </div>
      <footer>
        <Button onClick={onClose}>Close</Button>
      </footer>
    </Dialog>
  );
}
