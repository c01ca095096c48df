import { Wrench } from "lucide-react";
import { useMemo, useRef } from "react";
import { useStatus } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Diagnostic } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { useCommands } from "../../../components/commands";
import { toastError } from "../../../components/Toasts";
import { useEditor } from "../editor";

export type ProblemList = {
  /** Errors first. */
  list: Diagnostic[];
  /** The current group, while its broker cannot be asked. */
  unchecked: string | null;
  fix: (diagnostic: Diagnostic) => void;
};

/** The design's problems, with those that depend on the current group's broker. */
export function useProblems(target: Target | null): ProblemList {
  const { design, apply } = useEditor();
  const status = useStatus(target);
  const isOnline = status.data !== undefined && !status.error;
  const broker = useReading("group.problems", isOnline ? target : null, {
    version: design.revision,
    every: 30_000,
  });
  const list = useMemo(() => {
    const known = new Set(design.diagnostics.map(({ message }) => message));
    const all = [
      ...design.diagnostics,
      ...(broker.data?.diagnostics ?? []).filter((it) => !known.has(it.message)),
    ];
    return all.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  }, [design.diagnostics, broker.data]);

  // A fix may name a subscription by its index, so it holds for one revision, and once.
  const fixedAt = useRef<number>(null);
  function fix({ fix }: Diagnostic): void {
    if (!fix || fixedAt.current === design.revision) return;
    fixedAt.current = design.revision;
    apply(fix.edit, { revision: design.revision, announce: true }).catch((error: unknown) => {
      fixedAt.current = null;
      toastError(error);
    });
  }

  useCommands([
    {
      section: "Design",
      needs: "design",
      title: "Apply a fix…",
      icon: Wrench,
      disabled: !list.some((it) => it.fix),
      ask: () => ({
        prompt: "Which fix?",
        choices: list.flatMap((it) =>
          it.fix
            ? [{ section: "Fixes", title: it.fix.label, note: it.message, icon: Wrench, run: () => fix(it) }]
            : [],
        ),
      }),
    },
  ]);

  return { list, unchecked: target && (status.error || broker.error) ? target.group : null, fix };
}
