import { ArrowLeft, BellPlus } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import type { Target } from "../../api/client";
import type { Endpoint, Source } from "../../api/generated";
import { Button } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { HEALTH } from "../../components/HealthBadge";
import { type RuleSeed, useJumps } from "../../components/jumps";
import { Notice } from "../../components/Notice";
import { useEndpoint } from "./health/endpoints";

type Props = {
  /** What the way back leads to. */
  parent: string;
  name: string;
  seed: RuleSeed;
  badges?: ReactNode;
  actions?: ReactNode;
  notice?: ReactNode;
  onBack: () => void;
  children: ReactNode;
};

/** The frame of the page of one queue, exchange or node. */
export function Detail({
  parent,
  name,
  seed,
  badges,
  actions,
  notice,
  onBack,
  children,
}: Props): ReactElement {
  const { makeAlert } = useJumps();
  const heading = useRef<HTMLHeadingElement>(null);
  // What was pressed to get here is gone, and the focus with it.
  useEffect(() => heading.current?.focus(), []);
  const alert = (): void => makeAlert(seed);
  useCommands([
    { section: "Monitor", title: `Back to ${parent}`, icon: ArrowLeft, keys: ["escape"], run: onBack },
    { section: "Monitor", title: `Alert on this ${seed.source}…`, icon: BellPlus, keys: ["a"], run: alert },
  ]);
  return (
    <>
      <div className="monitor-bar">
        <Button tone="quiet" icon={ArrowLeft} aria-label={`Back to ${parent}`} onClick={onBack}>
          {parent}
        </Button>
        <h2 className="truncate" title={name} tabIndex={-1} ref={heading}>
          {name}
        </h2>
        {badges}
        <span className="grow" />
        {actions}
        <Button icon={BellPlus} onClick={alert}>
          Alert…
        </Button>
      </div>
      {notice}
      <div className="monitor-sheet">{children}</div>
    </>
  );
}

export function Gone({ source }: { source: Source }): ReactElement {
  return (
    <Notice tone="warning" title={`The broker has no such ${source} now`}>
      <p>The charts show what was recorded of it.</p>
    </Notice>
  );
}

/** Why an endpoint is degraded or failed. Its events say more, but stand below the charts. */
export function Trouble({
  target,
  endpoint,
}: {
  target: Target;
  endpoint: Endpoint;
}): ReactElement | undefined {
  const { data, error } = useEndpoint(target, endpoint);
  if (!data || error || !["degraded", "failed"].includes(data.health.state)) return undefined;
  return <Notice tone={HEALTH[data.health.state].tone} title={data.health.reason} />;
}
