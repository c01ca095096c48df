import type { ReactElement } from "react";
import type { Progress } from "../api/jobs";
import { Button, Spinner } from "./Button";
import { count, rate } from "./format";
import { useNow } from "./time";

type Props = { progress: Progress; showRate?: boolean; onCancel: () => void };

export function JobProgress({ progress, showRate, onCancel }: Props): ReactElement {
  const { label, done, total, startedAt, stopping } = progress;
  const seconds = (useNow() - startedAt) / 1000;
  return (
    <div className="job" role="status">
      <Spinner />
      <div className="grow">
        <div className="row">
          <span className="grow truncate">{label}</span>
          <span className="muted">
            {total !== null ? `${count(done)} of ${count(total)}` : done > 0 && count(done)}
            {showRate && done > 0 && seconds >= 1 && ` · ${rate(done / seconds)}`}
          </span>
        </div>
        {total !== null && <progress aria-label={label} value={done} max={total} />}
      </div>
      <Button disabled={stopping} onClick={onCancel}>
        {stopping ? "Stopping…" : "Cancel"}
      </Button>
    </div>
  );
}
