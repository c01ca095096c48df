import { CircleAlert, CircleCheck } from "lucide-react";
import type { ReactElement } from "react";
import type { Response } from "../../../api/client";
import { type Reading, useReading } from "../../../api/readings";
import { useEditor } from "../editor";

export function useTestResults(): Reading<Response<"route.tests">> {
  const { solution, revision } = useEditor().design;
  const request = solution.tests.length > 0 ? { solution: solution.id } : null;
  return useReading("route.tests", request, { version: revision, keep: true });
}

export function ResultMark({ passed }: { passed: boolean }): ReactElement {
  return passed ? (
    <CircleCheck className="text-good" role="img" aria-label="Passes" />
  ) : (
    <CircleAlert className="text-bad" role="img" aria-label="Fails" />
  );
}
