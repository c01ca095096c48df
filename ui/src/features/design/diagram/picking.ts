import { useEffect, useEffectEvent, useRef } from "react";
import type { Solution } from "../../../api/generated";
import { useDesk } from "../desk";
import { elementId, type Named, type Selected, selectMany, useSelections } from "../selection";
import type { Camera } from "./camera";
import type { Tile } from "./tiles";

type Picking<C> = {
  /** Selects on the canvas, where the user can already see what it is. */
  pick: (elements: Named[], card?: C) => void;
  /** The card that stands for the selected element. A party may have two. */
  current: C | undefined;
};

/** Ties the selection to the camera: what is selected anywhere else is brought into view. */
export function usePicking<C extends Tile>(
  solution: Solution,
  selected: Selected,
  cards: C[],
  camera: Camera,
): Picking<C> {
  const act = useSelections((selections) => selections[solution.id]);
  const own = useRef<{ act?: Selected; card?: string }>({});
  const id = elementId(selected.element);
  const twins = cards.filter(({ element }) => element === id);
  const drawn = twins.length > 0;

  const follow = useEffectEvent((isDrawn: boolean) => {
    if (act === own.current.act || selected.all.length !== 1) return;
    if (isDrawn) camera.reveal(twins);
    else if (/^(topic|party|exchange|queue):/.test(id)) useDesk.setState({ focus: null });
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: choosing the same element again also counts
  useEffect(() => follow(drawn), [act, id, drawn]);

  return {
    pick(elements, card) {
      selectMany(solution.id, elements);
      own.current = { act: useSelections.getState()[solution.id], card: card?.id };
    },
    current: twins.find((card) => card.id === own.current.card) ?? twins[0],
  };
}
