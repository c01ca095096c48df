import { CircleAlert, CircleCheck } from "lucide-react";
import { type ReactElement, useState } from "react";
import { asApiError } from "../../../api/client";
import type { ApiError } from "../../../api/generated";
import { sentence, timeOfDay } from "../../../components/format";

type Outcome = { at: number; error?: ApiError };

export type Testing = { busy: boolean; outcome: Outcome | undefined; run: () => Promise<void> };

/** An outcome holds only for the `subject` that was tested, and goes when that changes. */
export function useTesting(subject: unknown, send: () => Promise<unknown>): Testing {
  const key = JSON.stringify(subject);
  const [busy, setBusy] = useState(false);
  const [last, setLast] = useState<Outcome & { key: string }>();
  return {
    busy,
    outcome: !busy && last?.key === key ? last : undefined,
    async run() {
      setBusy(true);
      const error = await send().then(() => undefined, asApiError);
      setLast({ key, at: Date.now(), error });
      setBusy(false);
    },
  };
}

export function TestOutcome({ outcome: { at, error } }: { outcome: Outcome }): ReactElement {
  return (
    <p className={`alerts-outcome ${error ? "text-bad" : "text-good"}`} role={error ? "alert" : "status"}>
      {error ? <CircleAlert /> : <CircleCheck />}
      {error ? sentence(error) : `The test was delivered at ${timeOfDay(at)}.`}
    </p>
  );
}
