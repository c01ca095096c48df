import { CircleStop, GitCompareArrows, History, ListChecks, Undo2 } from "lucide-react";
import { useIsInMemory } from "../../api/broker";
import type { Target } from "../../api/client";
import type { DesignView } from "../../api/generated";
import { useViewable } from "../../api/rights";
import { type Question, useCommands } from "../../components/commands";
import { useDeployment } from "./deployment";
import { arrange, type Desk, showPlan } from "./desk";
import { useRevisions } from "./revisions";

type Props = { design: DesignView; target: Target; isShown: boolean; onShow: () => void };

/** The commands that lead into the Deploy view, and so are offered in every view. */
export function DeployCommands({ design, target, isShown, onShow }: Props): undefined {
  const job = useDeployment(target);
  const inMemory = useIsInMemory(target);
  const earlier = useRevisions(design).filter(({ number }) => number !== design.revision);
  const others = useViewable(target.solution, design.solution.groups).filter(
    ({ name }) => name !== target.group,
  );

  function plan(change?: Partial<Desk>): void {
    showPlan(target, change);
    onShow();
  }

  function turn(change: Pick<Desk, "tab" | "other">): void {
    arrange(target, change);
    onShow();
  }

  const askRevision = (): Question => ({
    prompt: `Plan which revision for ${target.group}?`,
    choices: earlier.map(({ number, summary }) => ({
      section: "Revisions",
      title: `Revision ${number}: ${summary}`,
      icon: Undo2,
      run: () => plan({ choice: { revision: number } }),
    })),
  });
  const askGroup = (): Question => ({
    prompt: "Connect to which group, and compare?",
    choices: others.map(({ name, settings }) => ({
      section: "Deployment groups",
      title: name,
      note: settings.protected ? "Protected group" : undefined,
      icon: GitCompareArrows,
      run: () => turn({ tab: "groups", other: name }),
    })),
  });

  const section = "Deploy";
  const busy = job.progress !== undefined;
  useCommands([
    { section, title: "Plan the newest design", icon: ListChecks, disabled: busy, run: () => plan() },
    {
      section,
      title: "Roll back to an earlier revision…",
      icon: Undo2,
      disabled: busy || inMemory || earlier.length === 0,
      ask: askRevision,
    },
    {
      section,
      title: "Show past deployments",
      icon: History,
      // In Design, the key opens the design's own history.
      keys: isShown ? ["h"] : undefined,
      run: () => turn({ tab: "history", other: null }),
    },
    {
      section,
      title: "Compare with another group…",
      icon: GitCompareArrows,
      disabled: others.length === 0,
      ask: askGroup,
    },
    { section, title: "Cancel the deployment", icon: CircleStop, disabled: !busy, run: job.cancel },
  ]);
}
