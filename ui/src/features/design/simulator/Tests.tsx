import { Route, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import type { TestResult } from "../../../api/generated";
import { Button, IconButton } from "../../../components/Button";
import { LongList } from "../../../components/LongList";
import { ErrorNotice } from "../../../components/Notice";
import { openDock } from "../dock/tabs";
import { useEditor } from "../editor";
import { jumpTo } from "../inspector/jump";
import { named } from "../inspector/lookup";
import { ResultMark, useTestResults } from "./results";
import { useBench } from "./sample";

export function Tests(): ReactElement {
  const { design, applyOrToast } = useEditor();
  const { id, tests } = design.solution;
  const { load } = useBench();
  const { data, error } = useTestResults();

  function line({ name, passed, receivers, problem }: TestResult): ReactElement | undefined {
    const test = named(tests, name);
    return (
      test && (
        <div className="dock-line">
          <button
            type="button"
            className="diagnostic"
            onClick={() => jumpTo(id, { kind: "test", name }, null)}
          >
            <ResultMark passed={passed} />
            <span className="grow">
              <strong>{name}</strong>{" "}
              <span className="muted">
                {problem ?? `${test.sample.topic} reaches ${receivers?.join(", ") || "nobody"}`}
              </span>
            </span>
          </button>
          <IconButton icon={Route} label={`Load ${name} in the simulator`} onClick={() => load(test)} />
          <IconButton
            needs="design"
            icon={Trash2}
            label={`Remove ${name}`}
            onClick={() => applyOrToast({ type: "remove", element: { kind: "test", name } })}
          />
        </div>
      )
    );
  }

  if (error) return <ErrorNotice error={error} />;
  if (tests.length === 0) {
    return (
      <div className="dock-empty">
        A routing test is a sample message and who should get it. It catches a change that sends messages
        astray.
        <Button className="button plain small" onClick={() => openDock("simulator")}>
          Make one in the simulator
        </Button>
      </div>
    );
  }
  return (
    <LongList label="Routing tests" items={data?.tests ?? []} rowHeight={31}>
      {line}
    </LongList>
  );
}
