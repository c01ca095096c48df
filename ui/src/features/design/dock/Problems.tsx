import { Tabs } from "@base-ui/react/tabs";
import { CircleAlert, CircleCheck, TriangleAlert, Wrench } from "lucide-react";
import { type ReactElement, useContext, useMemo } from "react";
import type { Diagnostic } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { DiagnosticLine } from "../../../components/Diagnostics";
import { counted } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { useEditor } from "../editor";
import { isElsewhere, ShowElsewhere } from "../elsewhere";
import { jumpTo } from "../inspector/jump";
import type { ProblemList } from "./diagnostics";

export function Problems({
  list,
  unchecked,
  fix,
  filter,
  bare,
}: ProblemList & { filter: string; bare: boolean }): ReactElement {
  const { id } = useEditor().design.solution;
  const showElsewhere = useContext(ShowElsewhere);
  const shown = useMemo(() => {
    const words = filter.toLowerCase().split(" ");
    return list.filter(({ severity, message, code }) => {
      const text = `${severity} ${code} ${message}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }, [list, filter]);

  function line(problem: Diagnostic): ReactElement {
    const { element, key, group } = problem;
    const show = (): void =>
      isElsewhere(element) ? showElsewhere(element) : jumpTo(id, element, key, group);
    return (
      <div className="dock-line">
        <button type="button" className="diagnostic" onClick={show}>
          <DiagnosticLine diagnostic={problem} />
        </button>
        {problem.fix && (
          <Button
            className="button plain small"
            needs="design"
            icon={Wrench}
            title={problem.fix.label}
            // The second click of a double click would land on the next problem's fix.
            onClick={({ detail }) => detail < 2 && fix(problem)}
          >
            <span className="truncate">{problem.fix.label}</span>
          </Button>
        )}
      </div>
    );
  }

  return (
    <>
      {shown.length > 0 ? (
        <LongList label="Problems" items={shown} rowHeight={31}>
          {line}
        </LongList>
      ) : (
        !bare && (
          <p className="dock-empty">{list.length > 0 ? "No problem matches the filter." : "No problems."}</p>
        )
      )}
      {unchecked && (
        <p className="dock-note">
          {unchecked} is not connected, so what depends on its broker is not checked.
        </p>
      )}
    </>
  );
}

export function ProblemsTab({ list }: Pick<ProblemList, "list">): ReactElement {
  const errors = list.filter(({ severity }) => severity === "error").length;
  const warnings = list.length - errors;
  return (
    <Tabs.Tab value="problems">
      Problems
      {errors > 0 && (
        <Badge tone="bad" icon={CircleAlert}>
          {counted(errors, "error")}
        </Badge>
      )}
      {warnings > 0 && (
        <Badge tone="warning" icon={TriangleAlert}>
          {counted(warnings, "warning")}
        </Badge>
      )}
      {list.length === 0 && <CircleCheck className="text-good" role="img" aria-label="None" />}
    </Tabs.Tab>
  );
}
