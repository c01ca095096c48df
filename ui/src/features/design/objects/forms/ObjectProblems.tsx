import { Wrench } from "lucide-react";
import type { ReactElement } from "react";
import { useAction } from "../../../../api/action";
import type { Element } from "../../../../api/generated";
import { Button } from "../../../../components/Button";
import { DiagnosticLine } from "../../../../components/Diagnostics";
import { toastError } from "../../../../components/Toasts";
import { useEditor } from "../../editor";
import { Section } from "../../inspector/Section";
import { elementId } from "../../selection";
import { useDrawn } from "./readings";

export function ObjectProblems({ element }: { element: Element }): ReactElement | undefined {
  const { design, apply } = useEditor();
  const drawn = useDrawn();
  const { busy, run } = useAction();
  const isOwn = (it: { element: Element }): boolean => elementId(it.element) === elementId(element);
  const listed = design.diagnostics.filter(isOwn);
  // The diagnostics stop at the first few hazards of each kind. The drawing has them all, and who has a part in each.
  const unlisted = (drawn.outdated ? [] : (drawn.data?.hazards ?? []))
    .filter((it) => [it.element, ...it.related].some((element) => isOwn({ element })))
    .filter((it) => !listed.some(({ message }) => message === it.text))
    .map(({ text, advice }) => ({ severity: "warning" as const, message: text, hint: advice, fix: null }));
  const problems = [...listed, ...unlisted];
  if (problems.length === 0) return undefined;

  return (
    <Section title="Problems">
      <ul className="object-problems">
        {problems.map(({ fix, ...problem }) => (
          <li key={problem.message}>
            <div className="diagnostic">
              <DiagnosticLine diagnostic={{ ...problem, line: null, element: { kind: "solution" } }} />
            </div>
            {fix && (
              <Button
                className="button plain small"
                icon={Wrench}
                disabled={busy}
                onClick={() =>
                  run(() => apply(fix.edit, { revision: design.revision, announce: true }).catch(toastError))
                }
              >
                {fix.label}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
