import { ChevronRight, Trash2 } from "lucide-react";
import { type ReactElement, useLayoutEffect, useRef } from "react";
import type { Element, Solution } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { Needing } from "../../../components/rights";
import type { Addable } from "../AddDialog";
import { ConditionPanel } from "../conditions/ConditionPanel";
import { newest } from "../drafts/held";
import { useEditor } from "../editor";
import { GroupPanel } from "../groups/GroupPanel";
import { LinkPanel } from "../links/LinkPanel";
import { ObjectPanel } from "../objects/forms/ObjectPanel";
import { elementId, isPlain, useSelected } from "../selection";
import { TestPanel } from "../simulator/TestPanel";
import { field, focusWithin, useReveal } from "./jump";
import { named } from "./lookup";
import { PartyPanel } from "./PartyPanel";
import { SolutionPanel } from "./SolutionPanel";
import { TopicPanel } from "./TopicPanel";
import "./inspector.css";

type Props = { onAdd: (kind: Addable) => void };

export function Inspector({ onAdd }: Props): ReactElement {
  const { design, select, applyOrToast } = useEditor();
  const { solution } = newest(design);
  const { element } = useSelected(solution);
  const id = elementId(element);
  const body = useRef<HTMLDivElement>(null);
  const focused = useRef<{ kind: Element["kind"]; key: string | undefined }>(null);
  useReveal(body, element);

  // A rename or a link replaces the panel, and would drop the focus with it.
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is due whenever the panel is another
  useLayoutEffect(() => {
    if (!focused.current || !body.current || document.activeElement !== document.body) return;
    const { kind, key } = focused.current;
    const twin = kind === element.kind && key ? field(body.current, key) : undefined;
    if (twin) focusWithin(twin);
    else body.current.focus();
  }, [id]);

  return (
    <aside
      className="inspector"
      aria-label="Inspector"
      onFocus={({ target }) => {
        focused.current = { kind: element.kind, key: target.closest<HTMLElement>("[data-key]")?.dataset.key };
      }}
      onBlur={() => {
        focused.current = null;
      }}
    >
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
        {/* A plain object can go in two ways, which its panel tells apart. */}
        {element.kind !== "solution" && !isPlain(element) && (
          <IconButton
            needs="design"
            icon={Trash2}
            label={`Remove ${element.kind} ${element.name}`}
            onClick={() => applyOrToast({ type: "remove", element })}
          />
        )}
      </header>
      <div className="inspector-body" key={id} ref={body} tabIndex={-1}>
        <Needing value={element.kind === "group" ? "design.edit" : "design"}>
          {panel(solution, element, onAdd)}
        </Needing>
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
  link: "Link",
  test: "Routing test",
  alert: "Alert rule",
  channel: "Channel",
  exchange: "Exchange",
  queue: "Queue",
  binding: "Binding",
  policy: "Policy",
};

function panel(solution: Solution, element: Element, onAdd: Props["onAdd"]): ReactElement | undefined {
  switch (element.kind) {
    case "solution":
      return <SolutionPanel solution={solution} onAdd={onAdd} />;
    case "topic": {
      const topic = named(solution.topics, element.name);
      return topic && <TopicPanel topic={topic} />;
    }
    case "party": {
      const party = named(solution.parties, element.name);
      return party && <PartyPanel party={party} />;
    }
    case "group": {
      const group = named(solution.groups, element.name);
      return group && <GroupPanel group={group} />;
    }
    case "link": {
      const link = named(solution.links, element.name);
      return link && <LinkPanel link={link} />;
    }
    case "condition": {
      const condition = named(solution.conditions, element.name);
      return condition && <ConditionPanel {...condition} />;
    }
    case "test": {
      const test = named(solution.tests, element.name);
      return test && <TestPanel test={test} />;
    }
    default:
      return <ObjectPanel element={element} />;
  }
}
