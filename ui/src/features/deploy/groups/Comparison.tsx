import { ArrowUpRight } from "lucide-react";
import type { ReactElement } from "react";
import { useIsDeploying } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Running } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { ChangeList } from "../../../components/ChangeList";
import { useCommands } from "../../../components/commands";
import { counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";
import { ErrorState, LoadingState } from "../../../components/State";
import { showPlan } from "../desk";

type Props = { target: Target; here: Running; other: string };

/** How another group's design differs from the current group's, and the way to promote it. */
export function Comparison({ target, here, other }: Props): ReactElement {
  const request = { solution: target.solution, from: target.group, to: other };
  const { data, error, retry } = useReading("deploy.compare", request, { version: here.deployed_at ?? 0 });
  const isDeploying = useIsDeploying(target);
  const revision = error ? null : (data?.to.revision ?? null);
  const disabled = revision === null || isDeploying;
  const title = `Promote ${revision === null ? "" : `revision ${revision} `}to ${target.group}…`;
  // Named even when it is the newest, so that a later edit does not join the promotion.
  const promote = (): void =>
    showPlan(target, { choice: { revision: revision ?? undefined }, source: other });
  useCommands([{ section: "Deploy", title, icon: ArrowUpRight, disabled, run: promote }]);

  if (error) return <ErrorState error={error} onRetry={retry} />;
  if (!data) return <LoadingState>Comparing the two</LoadingState>;
  const { changes, to } = data;

  return (
    <section className="group-comparison" aria-label="Comparison">
      <header className="row">
        <div className="grow">
          <h2>{changes.length === 0 ? "Both run the same design" : counted(changes.length, "difference")}</h2>
          {changes.length > 0 && (
            <p className="muted">
              From what {target.group} runs to what {other} runs, each with its own overrides. A promotion
              keeps {target.group}'s overrides, as that revision has them.
            </p>
          )}
        </div>
        <Button
          tone={changes.length > 0 ? "primary" : "plain"}
          icon={ArrowUpRight}
          disabled={disabled}
          onClick={promote}
        >
          {title}
        </Button>
      </header>
      {revision === null &&
        (to.deployed_at === null ? (
          <Notice tone="neutral" title={`${other} runs nothing yet, so there is nothing to promote`} />
        ) : (
          <Notice tone="warning" title={`${other} runs a design that is no revision here`}>
            <p>
              It was deployed from another database. Import the file that it was deployed from, and it can be
              promoted.
            </p>
          </Notice>
        ))}
      {changes.length > 0 && <ChangeList changes={changes} />}
    </section>
  );
}
