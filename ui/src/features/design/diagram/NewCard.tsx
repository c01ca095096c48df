import { type ReactElement, useState } from "react";
import type { Edit, Point } from "../../../api/generated";
import { useEditor } from "../editor";
import type { Moves } from "../history";
import { ELEMENT_ICONS, KIND_NAMES } from "../icons";
import { NameBox } from "../NameBox";
import { snapped } from "./gestures";
import { type Box, boxId, elementOf, LANES, type Lane, PARTY_HEIGHT, TOPIC_HEIGHT } from "./layout";
import { linkBetween } from "./picture";

export type Draft = {
  lane: Lane;
  at: Point;
  /** False leaves its place to the layout. */
  stays: boolean;
  /** The card that a connection was dragged from. */
  from?: Box;
};

type Props = {
  draft: Draft;
  pin: (moved: Record<string, Point>) => Moves;
  onClose: (byKey: boolean) => void;
};

/** A topic or a party that is being named, before it exists. */
export function NewCard({ draft, pin, onClose }: Props): ReactElement {
  const { apply, select } = useEditor();
  const [lane, setLane] = useState(draft.lane);
  const kind = lane === "topic" ? "topic" : "party";
  const { at, from, stays } = draft;

  function toEdit(name: string): Edit {
    const add: Edit = { type: `add_${kind}`, name };
    const link = from && linkBetween(from, { lane, name });
    return link ? { type: "batch", edits: [add, { type: "connect", ...link }] } : add;
  }

  async function save(edit: Edit, name: string): Promise<void> {
    const x = snapped(from ? at.x : at.x - LANES[lane].width / 2);
    const y = snapped(at.y - (kind === "topic" ? TOPIC_HEIGHT : PARTY_HEIGHT) / 2);
    await apply(edit, { moves: stays ? pin({ [boxId(lane, name)]: { x, y } }) : undefined });
    select(elementOf({ lane, name }));
  }

  const lanes = { topic: "topic", party: draft.lane === "topic" ? "send" : draft.lane } as const;
  return (
    <>
      {from ? (
        <p className="truncate muted">
          {kind === "topic" ? `A topic that ${from.name} sends` : `A party that receives ${from.name}`}
        </p>
      ) : (
        <div className="new-card-kinds">
          {(["topic", "party"] as const).map((choice) => {
            const Icon = ELEMENT_ICONS[choice];
            return (
              <button
                key={choice}
                type="button"
                tabIndex={-1}
                aria-pressed={choice === kind}
                // The box saves when it loses the focus.
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => setLane(lanes[choice])}
              >
                <Icon /> {KIND_NAMES[choice].one}
              </button>
            );
          })}
        </div>
      )}
      <NameBox label={`Name of the new ${kind}`} toEdit={toEdit} onSave={save} onClose={onClose} />
    </>
  );
}
