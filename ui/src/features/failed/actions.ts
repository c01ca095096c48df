// What can be done to some messages: the same for a selection, a group and a whole list.

import { Check, FileDown, Send, Trash2, Undo2 } from "lucide-react";
import type { Mark, Selection } from "../../api/generated";
import type { Command } from "../../components/commands";
import type { Shelf } from "./find/filter";

export type Batch = { selection: Selection; total: number };

export type Doers = {
  resubmit: (selection: Selection) => void;
  mark: (selection: Selection, mark: Mark, total: number) => void;
  export: (batch: Batch) => void;
  busy: boolean;
};

export type Actions = Record<"resubmit" | "resolve" | "discard" | "restore" | "export", Command>;

/** `what` names the messages in a title, as "all" or "this group" does. */
export function actionsFor(batch: Batch, what: string, shelf: Shelf, doers: Doers): Actions {
  const { selection, total } = batch;
  const section = "Failed";
  const isOpen = shelf === "unresolved";
  const unless = (applies: boolean) => ({ section, disabled: !applies || total === 0 || doers.busy });
  const asks = "all" in selection ? "…" : "";
  const mark = (mark: Mark) => () => doers.mark(selection, mark, total);
  return {
    resubmit: {
      ...unless(isOpen),
      needs: "failed.resubmit",
      title: `Resubmit ${what}…`,
      icon: Send,
      run: () => doers.resubmit(selection),
    },
    resolve: {
      ...unless(isOpen),
      needs: "failed.mark",
      title: `Mark ${what} as resolved${asks}`,
      icon: Check,
      run: mark("resolved"),
    },
    discard: {
      ...unless(isOpen),
      needs: "failed.mark",
      title: `Discard ${what}${asks}`,
      icon: Trash2,
      run: mark("discarded"),
    },
    restore: {
      ...unless(!isOpen),
      needs: "failed.mark",
      title: `Restore ${what}${asks}`,
      icon: Undo2,
      run: mark("unresolved"),
    },
    export: {
      ...unless(true),
      needs: "failed.export",
      title: `Export ${what}…`,
      icon: FileDown,
      run: () => doers.export(batch),
    },
  };
}
