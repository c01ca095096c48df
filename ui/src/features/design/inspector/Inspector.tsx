import { ChevronRight, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import type { Element, Solution } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import type { Addable } from "../AddDialog";
import { useEditor } from "../editor";
import { elementId, useSelected } from "../selection";
import { ConditionPanel } from "./ConditionPanel";
import { GroupPanel } from "./GroupPanel";
import { PartyPanel } from "./PartyPanel";
import { SolutionPanel } from "./SolutionPanel";
import { TopicPanel } from "./TopicPanel";
import "./inspector.css";

type Props = { onAdd: (kind: Addable) => void };

export function Inspector({ onAdd }: Props): ReactElement {
  const { design, select, applyOrToast } = useEditor();
  const { element } = useSelected(design.solution);

  return (
    <aside className="inspector" aria-label="Inspector">
      <header className="page-header">
        {element.kind !== "solution" && (
          <>
            <button type="button" className="crumb" onClick={() => select({ kind: "solution" })}>
              Solution
            </button>
            <ChevronRight className="muted" />
          </>
        )}
        <h2 className="grow">{TITLES[element.kind]}</h2>
        {element.kind !== "solution" && (
          <IconButton
            icon={Trash2}
            label={`Remove ${element.kind} ${element.name}`}
            onClick={() => applyOrToast({ type: "remove", element })}
          />
        )}
      </header>
      <div className="inspector-body" key={elementId(element)}>
        {panel(design.solution, element, onAdd)}
      </div>
    </aside>
  );
}

const TITLES: Record<Element["kind"], string> = {
  solution: "Solution",
  topic: "Topic",
  party: "Party",
  condition: "Condition",
  group: "Deployment group",
};

function panel(solution: Solution, element: Element, onAdd: Props["onAdd"]): ReactElement | undefined {
  if (element.kind === "solution") return <SolutionPanel solution={solution} onAdd={onAdd} />;
  const named = ({ name }: { name: string }): boolean => name === element.name;
  switch (element.kind) {
    case "topic": {
      const topic = solution.topics.find(named);
      return topic && <TopicPanel topic={topic} />;
    }
    case "party": {
      const party = solution.parties.find(named);
      return party && <PartyPanel party={party} />;
    }
    case "group": {
      const group = solution.groups.find(named);
      return group && <GroupPanel group={group} />;
    }
    case "condition": {
      const condition = solution.conditions.find(named);
      return condition && <ConditionPanel {...condition} />;
    }
  }
}
