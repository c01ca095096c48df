import { History } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { DeploymentSummary, DesignView } from "../../../api/generated";
import { useViewable } from "../../../api/rights";
import { Button } from "../../../components/Button";
import { Select } from "../../../components/Field";
import { LongList } from "../../../components/LongList";
import { ErrorNotice } from "../../../components/Notice";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { OUTCOMES } from "../outcomes";
import { Tools } from "../Tools";
import { When } from "../When";
import { PastDeployment } from "./PastDeployment";
import { useDeployments } from "./pages";
import "./history.css";

export function HistoryTab({ design, target }: { design: DesignView; target: Target }): ReactElement {
  const groups = useViewable(design.solution.id, design.solution.groups);
  const [group, setGroup] = useState("");
  const [chosen, setChosen] = useState<number | null>(null);
  const { deployments, error, more, retry } = useDeployments(target.solution, group || undefined);
  const shown = deployments?.find(({ id }) => id === chosen) ?? deployments?.[0];
  // Held, or a new deployment would take the place of the one that is being read.
  if (shown && shown.id !== chosen) setChosen(shown.id);

  function body(): ReactElement {
    if (!deployments) {
      return error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : (
        <LoadingState>Reading the history</LoadingState>
      );
    }
    if (!shown) {
      return (
        <EmptyState icon={History} title={group ? `No deployments to ${group} yet` : "No deployments yet"}>
          Those made from this database are listed here, with the result of each step.
        </EmptyState>
      );
    }
    const isLast = deployments.find((it) => it.group === shown.group) === shown;
    return (
      <div className="deployments">
        <div className="deployment-list">
          <LongList label="Deployments" items={deployments} rowHeight={70}>
            {(it) => <Entry deployment={it} current={it === shown} onChoose={() => setChosen(it.id)} />}
          </LongList>
          {more && (
            <Button tone="quiet" onClick={more}>
              Show older deployments
            </Button>
          )}
        </div>
        <PastDeployment
          key={shown.id}
          summary={shown}
          isLast={isLast}
          target={target}
          newest={design.revision}
        />
      </div>
    );
  }

  return (
    <>
      <Tools>
        <Select aria-label="Deployments to" value={group} onChange={setGroup}>
          <option value="">All groups</option>
          {groups.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </Select>
      </Tools>
      {deployments && error && <ErrorNotice error={error} />}
      {body()}
    </>
  );
}

type EntryProps = { deployment: DeploymentSummary; current: boolean; onChoose: () => void };

function Entry({ deployment, current, onChoose }: EntryProps): ReactElement {
  const { revision, group, summary, author, started_at, outcome } = deployment;
  const { icon: Icon, label, tone } = OUTCOMES[outcome];
  return (
    <button
      type="button"
      className={`deployment tone-${tone}`}
      aria-current={current || undefined}
      tabIndex={current ? 0 : -1}
      onClick={onChoose}
      onFocus={onChoose}
    >
      <Icon role="img" aria-label={label} />
      <span className="grow">
        <strong className="truncate">
          Revision {revision} to {group}
        </strong>
        <span className="truncate" title={summary}>
          {summary}
        </span>
        <span className="truncate muted">
          {outcome !== "done" && `${label} · `}
          {author} · <When time={started_at} />
        </span>
      </span>
    </button>
  );
}
