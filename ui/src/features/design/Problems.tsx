import { ChevronRight, CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import { Badge } from "../../components/Badge";
import { Diagnostics } from "../../components/Diagnostics";
import { counted } from "../../components/format";
import { useEditor } from "./editor";

export function Problems(): ReactElement {
  const { design, select } = useEditor();
  const errors = design.diagnostics.filter(({ severity }) => severity === "error");
  const warnings = design.diagnostics.filter(({ severity }) => severity === "warning");

  if (design.diagnostics.length === 0) {
    return (
      <p className="problems none">
        <CircleCheck className="text-good" /> No problems
      </p>
    );
  }
  return (
    <details className="problems disclosure" open>
      <summary>
        <ChevronRight /> Problems
        {errors.length > 0 && (
          <Badge tone="bad" icon={CircleAlert}>
            {counted(errors.length, "error")}
          </Badge>
        )}
        {warnings.length > 0 && (
          <Badge tone="warning" icon={TriangleAlert}>
            {counted(warnings.length, "warning")}
          </Badge>
        )}
      </summary>
      <Diagnostics
        diagnostics={[...errors, ...warnings]}
        onOpen={({ element, key }) => select(element, key)}
      />
    </details>
  );
}
