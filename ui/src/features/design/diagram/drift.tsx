// Marks what someone has changed on the broker, and leads to the plan that would undo it.

import { Wrench } from "lucide-react";
import { createContext, type ReactElement, useContext } from "react";
import type { Step } from "../../../api/generated";
import { count, counted } from "../../../components/format";

/** Opens the plan at its drift: all of it, or that of one topic or party. */
export const ShowDrift = createContext<(name?: string) => void>(() => undefined);

const MOST_NAMED = 3;

export function DriftBadge({ name, steps }: { name: string; steps: Step[] }): ReactElement {
  const show = useContext(ShowDrift);
  const mendings = steps.slice(0, MOST_NAMED).map((step) => `${step.action} the ${step.kind} ${step.name}`);
  return (
    <button
      type="button"
      className="badge tone-warning"
      aria-label={`Drift at ${name}: show ${counted(steps.length, "step")}`}
      title={[
        "Changed on the broker. Deploying would:",
        ...mendings,
        ...(steps.length > MOST_NAMED ? ["…"] : []),
      ].join("\n")}
      onClick={() => show(name)}
    >
      <Wrench />
      Drift
    </button>
  );
}

/** The cards concerned may be out of sight, or too small to carry a badge. */
export function DriftNote({ steps }: { steps: Step[] }): ReactElement | undefined {
  const show = useContext(ShowDrift);
  const names = [...new Set(steps.flatMap(({ party, topic }) => party ?? topic ?? []))];
  if (names.length === 0) return undefined;
  return (
    <button type="button" className="badge tone-warning" onClick={() => show()}>
      <Wrench />
      Changed on the broker: {names.slice(0, MOST_NAMED).join(", ")}
      {names.length > MOST_NAMED && ` and ${count(names.length - MOST_NAMED)} more`}
    </button>
  );
}
