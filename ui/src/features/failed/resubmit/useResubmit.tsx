import { type ReactNode, useRef, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { ResubmitPreview, Selection, Solution } from "../../../api/generated";
import { recall } from "../../../api/readings";
import { unsavedIds } from "../message/drafts";
import { type Choices, ResubmitDialog } from "./ResubmitDialog";
import { ResubmitStatus } from "./ResubmitStatus";
import { isStarting, send, useSending } from "./sending";

export type Resubmit = {
  /** One plain message goes at once, unless `ask` is set. */
  open: (selection: Selection, ask?: boolean) => void;
  busy: boolean;
  dialog: ReactNode;
  status: ReactNode;
};

export function useResubmit(
  target: Target,
  guard: string | null,
  solution: Solution,
  /** Called as a resubmit starts. What it returns is called once all is sent. */
  onStart: () => () => void,
  onOpenMessage?: (id: number) => void,
): Resubmit {
  const [asking, setAsking] = useState<Selection | null>(null);
  const isLooking = useRef(false);
  const { starting } = useSending(target);

  async function start(selection: Selection, choices: Choices, onSent = onStart()): Promise<void> {
    const began = Date.now();
    const isSent = await send(target, { selection, ...choices });
    // After a long job, the user is at something else, which must not be closed.
    if (isSent && Date.now() - began < 3000) onSent();
  }

  async function sendIfPlain(selection: Selection): Promise<void> {
    const onSent = onStart();
    isLooking.current = true;
    // The dialog meets the same error, and shows it.
    const preview = await call("failed.preview", { ...target, selection }).catch(() => null);
    isLooking.current = false;
    if (preview && isPlain(preview, target)) await start(selection, {}, onSent);
    else setAsking(selection);
  }

  return {
    busy: starting !== undefined,
    open(selection, ask) {
      if (isLooking.current || isStarting(target)) return;
      const ids = "ids" in selection ? selection.ids : [];
      const isOne = ids.length === 1 && !unsavedIds().has(ids[0] as number);
      if (isOne && !ask) void sendIfPlain(selection);
      else setAsking(selection);
    },
    dialog: asking && (
      <ResubmitDialog
        target={target}
        solution={solution}
        selection={asking}
        onSend={(choices) => void start(asking, choices)}
        onClose={() => setAsking(null)}
      />
    ),
    status: <ResubmitStatus target={target} guard={guard} onOpenMessage={onOpenMessage} />,
  };
}

/** There is nothing that the dialog would have to tell or to ask. */
function isPlain(preview: ResubmitPreview, target: Target): boolean {
  const { total, edited, possible_duplicates, unknown, confirm, destinations } = preview;
  const known = recall("queues.list", target)?.queues;
  const isThere = (queue: string): boolean => known?.some(({ name }) => name === queue) ?? true;
  return (
    total === 1 &&
    edited + possible_duplicates + unknown === 0 &&
    confirm === null &&
    destinations.every(
      (to) => !to.problem && !to.is_inferred && !to.redirected_from && to.queues.every(isThere),
    )
  );
}
