import { ArrowRight } from "lucide-react";
import { type ReactElement, useId } from "react";
import { useStatus } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { PlanView, RevisionSummary } from "../../../api/generated";
import { Select } from "../../../components/Field";
import { counted, UNKNOWN } from "../../../components/format";
import { runningText, useRunning } from "../running";
import { When } from "../When";

type Props = {
  target: Target;
  plan: PlanView | undefined;
  revision: number;
  newest: number;
  revisions: RevisionSummary[];
  disabled: boolean;
  onChoose: (revision: number) => void;
};

/** From what the group runs, to which revision, on which broker. */
export function Route({
  target,
  plan,
  revision,
  newest,
  revisions,
  disabled,
  onChoose,
}: Props): ReactElement {
  const id = useId();
  const reading = useRunning(target, newest);
  const running = reading.error ? undefined : reading.data;
  const status = useStatus(target).data;

  return (
    <div className="route-band">
      <div>
        <p className="caption truncate">{target.group} runs</p>
        <p className="truncate">
          <strong>{running ? runningText(running) : UNKNOWN}</strong>
          {running?.deployed_at && (
            <span className="muted">
              {" "}
              · {running.author}, <When time={running.deployed_at} />
            </span>
          )}
        </p>
      </div>
      <ArrowRight className="muted" />
      <div className="grow">
        <label className="caption" htmlFor={id}>
          Revision to deploy
        </label>
        <Select id={id} value={revision} disabled={disabled} onChange={(value) => onChoose(Number(value))}>
          {!revisions.some(({ number }) => number === revision) && (
            <option value={revision}>Revision {revision}</option>
          )}
          {revisions.map(({ number, summary }) => (
            <option key={number} value={number}>
              {`Revision ${number}${number === newest ? " (newest)" : ""}: ${summary}`}
            </option>
          ))}
        </Select>
      </div>
      {plan && (
        <div className="route-broker">
          <p className="caption truncate">
            {status ? `${status.server}, virtual host ${status.vhost}` : "Broker"}
          </p>
          <p className="truncate">
            RabbitMQ {plan.broker_version} ·{" "}
            {plan.nodes === null ? "cluster size unknown" : counted(plan.nodes, "node")}
          </p>
        </div>
      )}
    </div>
  );
}
