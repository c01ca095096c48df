import { Copy, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useAction } from "../../../api/action";
import { call, type Target } from "../../../api/client";
import type { ClusterStep, ClusterView, Edit } from "../../../api/generated";
import { refresh } from "../../../api/readings";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { Few } from "../../../components/Few";
import { count, counted, fullStop } from "../../../components/format";
import { ErrorNotice } from "../../../components/Notice";
import { copyText } from "../../../components/Toasts";
import { ShellCommand } from "./ShellCommand";
import { isAutomatic, place, title, verb } from "./steps";

type Props = { target: Target; view: ClusterView; disabled: boolean };

/** A plan's steps, by who is to do them. The user's come first, as the others may wait for them. */
export function StepLists({ target, view, disabled }: Props): ReactElement {
  const { busy, error, run } = useAction();
  const manual = view.steps.filter((step) => step.manual !== null && step.blocked === null);
  const commands = manual.flatMap((step) => step.command ?? []);

  function save(edit: Edit): Promise<void> {
    return run(() =>
      call("design.edit", { solution: target.solution, revision: view.revision, edit }).finally(() =>
        refresh("solution.list", "cluster.plan"),
      ),
    );
  }

  const copyAll = commands.length > 1 && (
    <Button tone="quiet" icon={Copy} onClick={() => copyText(commands.join("\n"), "the commands")}>
      Copy all commands
    </Button>
  );
  return (
    <>
      {error && <ErrorNotice error={error} />}
      <StepList heading="For you to do" steps={manual} tools={copyAll}>
        {({ edit, command }) =>
          edit ? (
            <Button needs="design.edit" disabled={disabled || busy} onClick={() => save(edit)}>
              Save to the design
            </Button>
          ) : (
            command && <ShellCommand command={command} />
          )
        }
      </StepList>
      <StepList heading="Harebell can do" steps={view.steps.filter(isAutomatic)} />
      <StepList heading="Not yet" steps={view.steps.filter((step) => step.blocked !== null)} />
    </>
  );
}

type ListProps = {
  heading: string;
  steps: ClusterStep[];
  tools?: ReactNode;
  children?: (step: ClusterStep) => ReactNode;
};

function StepList({ heading, steps, tools, children }: ListProps): ReactElement | undefined {
  if (steps.length === 0) return undefined;
  return (
    <section aria-label={heading}>
      <header className="row">
        <h3>{heading}</h3>
        <span className="grow muted">{count(steps.length)}</span>
        {tools}
      </header>
      <Few label="steps" className="cluster-card cluster-steps" items={steps} text={title}>
        {(step) => (
          <li key={title(step)}>
            <div className="row">
              <span className="grow cluster-step">
                {verb(step)} <span className="mono">{step.subject}</span> {place(step)}
              </span>
              {Boolean(step.messages) && (
                <span className="muted">{counted(step.messages ?? 0, "message")}</span>
              )}
              {step.risk !== "safe" && (
                <Badge tone="warning" icon={TriangleAlert} title="Holds messages up for a moment">
                  Disruptive
                </Badge>
              )}
            </div>
            <p className="muted">
              {fullStop(step.reason)} {step.blocked === null && step.manual}
            </p>
            {step.blocked && <p className="text-warning">{step.blocked}</p>}
            {children?.(step)}
          </li>
        )}
      </Few>
    </section>
  );
}
