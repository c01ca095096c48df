import { useMemo, useState } from "react";
import type { Target } from "../api/client";
import type { FailedFilter } from "../api/generated";
import type { Jumps, RuleSeed } from "../components/jumps";
import { showPlan } from "../features/deploy/desk";
import { showFigures, showHealth } from "../features/monitor/desk";
import { showView, useWorkspace } from "./workspace";

type Ways = {
  jumps: Jumps;
  /** The failures that the Failed view opens on. */
  failedFilter: FailedFilter;
  /** Set while the form of a new rule is open. */
  seed: RuleSeed | null;
  dropSeed: () => void;
};

export function useNewJumps(target: Target | null): Ways {
  const view = useWorkspace((workspace) => workspace.view);
  const [failedFilter, setFailedFilter] = useState<FailedFilter>({});
  const [seed, setSeed] = useState<RuleSeed | null>(null);

  // Left in place, the filter would hide other failures from the next visit, or from another group.
  const [last, setLast] = useState({ view, target });
  if (view !== last.view || target !== last.target) {
    setLast({ view, target });
    if (last.view === "failed") setFailedFilter({});
  }

  const jumps = useMemo(
    (): Jumps => ({
      showFigures(source, entity) {
        if (target) showFigures(target, source, entity);
        showView("monitor");
      },
      showHealth(endpoint) {
        if (target) showHealth(target, endpoint);
        showView("monitor");
      },
      showFailed(whose) {
        setFailedFilter(whose ?? {});
        showView("failed");
      },
      showDeploy() {
        if (target) showPlan(target);
        showView("deploy");
      },
      makeAlert: setSeed,
    }),
    [target],
  );
  return { jumps, failedFilter, seed, dropSeed: () => setSeed(null) };
}
