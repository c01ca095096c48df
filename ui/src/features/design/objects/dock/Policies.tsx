import type { ReactElement } from "react";
import type { Element, PolicyUse } from "../../../../api/generated";
import { Badge } from "../../../../components/Badge";
import { counted } from "../../../../components/format";
import { LongList } from "../../../../components/LongList";
import { matcher } from "../../desk";
import { useEditor } from "../../editor";
import { ELEMENT_ICONS } from "../../icons";
import { elementId } from "../../selection";
import type { Estate } from "../estate";
import { STANDINGS } from "../words";
import { HazardIcon } from "./Hazards";

type Props = { estate: Estate; filter: string; selected: Element };

export function Policies({ estate: { graph, hazards }, filter, selected }: Props): ReactElement {
  const { select } = useEditor();
  const matches = matcher(filter);
  const shown = graph.policies.filter(({ policy }) => matches(`${policy.name} ${policy.pattern}`));
  if (shown.length === 0) {
    return (
      <p className="dock-empty">
        {graph.policies.length > 0
          ? "No policy matches the filter."
          : "No policies. A policy gives settings to every exchange or queue whose name it matches."}
      </p>
    );
  }

  function line({
    policy: { name, pattern, definition },
    standing,
    is_operators,
    applies_to,
  }: PolicyUse): ReactElement {
    const element: Element = { kind: "policy", name };
    const own = is_operators ? undefined : hazards.get(elementId(element));
    return (
      <button
        type="button"
        className="object-row"
        aria-pressed={elementId(selected) === elementId(element)}
        onClick={() => select(element)}
      >
        {own ? <HazardIcon hazards={own} /> : <ELEMENT_ICONS.policy className="muted" />}
        <strong className="truncate">{name}</strong>
        <span className="mono truncate">{pattern}</span>
        <span className="grow muted truncate">{definition.map(({ key }) => key).join(", ")}</span>
        {standing === "designed" && <Badge>{STANDINGS.designed.word}</Badge>}
        {applies_to === null ? (
          <Badge>Operator's</Badge>
        ) : (
          <span className="muted">{counted(applies_to, "object")}</span>
        )}
      </button>
    );
  }

  return (
    <LongList label="Policies" items={shown} rowHeight={30}>
      {line}
    </LongList>
  );
}
