// Where cards were put. Positions are no part of the design, so moving a card saves no revision.

import { call } from "../../api/client";
import type { Layout } from "../../api/generated";
import { recall, refresh, remember } from "../../api/readings";
import { toastError } from "../../components/Toasts";
import type { Moves } from "./history";

export type Positions = Layout["positions"];

let lastSave: Promise<unknown> = Promise.resolve();

/** Shows the moves at once and saves them behind. Returns the moves that would take them back. */
export function savePositions(solution: string, moves: Moves): Moves {
  const positions = { ...recall("layout.get", { solution })?.positions };
  const back: Moves = {};
  for (const [id, point] of Object.entries(moves)) {
    back[id] = positions[id] ?? null;
    if (point) positions[id] = point;
    else delete positions[id];
  }
  remember("layout.get", { solution }, { positions });
  const save: Promise<unknown> = lastSave
    .then(() => call("layout.set", { solution, positions: moves }))
    // A poll that began meanwhile may hold the old positions.
    .then((layout) => save === lastSave && remember("layout.get", { solution }, layout))
    .catch((error: unknown) => {
      toastError(error);
      return refresh("layout.get");
    });
  lastSave = save;
  return back;
}
