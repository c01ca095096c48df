import { BellOff, CircleCheck, SearchX, Unplug } from "lucide-react";
import type { ReactElement } from "react";
import { refreshBroker, useStatus } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Activation, Alerts } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { counted, fullStop } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { Notice } from "../../../components/Notice";
import { EmptyState, Remedy } from "../../../components/State";
import { arrange, useDesk } from "../desk";
import type { Editor } from "../editing";
import { useMine } from "../mine/mine";
import { NoRules } from "../rules/ReadyMade";
import { FiringList } from "./FiringList";
import { History } from "./History";
import { Snoozes } from "./Snoozes";
import { found } from "./search";

type Props = { target: Target; editor: Editor; alerts: Alerts; onShowDrift: () => void };

export function FiringTab({ target, editor, alerts, onShowDrift }: Props): ReactElement {
  const { showFigures } = useJumps();
  const { search } = useDesk(target);
  const offline = useStatus(target).error;
  const shown = found(alerts.firing, search);
  const own = useMine(target).data?.private_rules ?? [];
  const applying =
    alerts.rules.filter(({ applies }) => applies).length + own.filter(({ rule }) => rule.enabled).length;
  const remedy = offline && <Remedy error={offline} target={target} onRetry={refreshBroker} />;

  function open({ metric, source, entity }: Activation): void {
    if (metric === "drift") onShowDrift();
    else showFigures(source, entity);
  }

  function firing(): ReactElement {
    if (shown.length > 0) return <FiringList {...{ target, alerts, shown }} onOpen={open} />;
    if (alerts.firing.length > 0) {
      const clear = <Button onClick={() => arrange(target, { search: "" })}>Clear the search</Button>;
      return (
        <EmptyState icon={SearchX} title="No firing alert matches" actions={clear}>
          The search hides {counted(alerts.firing_count, "alert")}.
        </EmptyState>
      );
    }
    if (alerts.rules.length + own.length === 0) return <NoRules target={target} editor={editor} />;
    if (applying === 0) {
      const show = <Button onClick={() => arrange(target, { tab: "rules" })}>Show the rules</Button>;
      return (
        <EmptyState icon={BellOff} title={`No rule watches ${target.group}`} actions={show}>
          Each is switched off, or is for other groups.
        </EmptyState>
      );
    }
    // Silence is good news only while the rules are evaluated and have figures.
    if (!alerts.monitoring.on) return <EmptyState icon={BellOff} title="Nothing is being watched" />;
    if (offline) {
      return (
        <EmptyState
          icon={Unplug}
          tone="warning"
          title="Nothing is firing, but the broker cannot be read"
          actions={remedy}
        >
          {fullStop(offline.message)} {BLIND}
        </EmptyState>
      );
    }
    return (
      <EmptyState icon={CircleCheck} tone="good" title="Nothing is firing">
        {counted(applying, "rule watches", "rules watch")} {target.group}.
      </EmptyState>
    );
  }

  return (
    <>
      {offline && alerts.firing.length > 0 && (
        <Notice tone="warning" title="The broker cannot be read" actions={remedy}>
          <p>{BLIND}</p>
        </Notice>
      )}
      <div className="page alerts-above">{firing()}</div>
      {alerts.snoozes.length > 0 && <Snoozes target={target} snoozes={alerts.snoozes} />}
      <History target={target} search={search} onOpen={open} />
    </>
  );
}

const BLIND = "Until it can, rules on its figures neither fire nor recover.";
