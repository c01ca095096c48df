import { type FocusEvent, type KeyboardEvent, useRef, useState } from "react";
import { asApiError } from "../../../api/client";
import type { Edit } from "../../../api/generated";
import { sentence } from "../../../components/format";
import { toastError } from "../../../components/Toasts";
import { useCheck, type Verdict } from "../check";
import { useEditor } from "../editor";

export type Draft = {
  input: {
    value: string;
    onChange: (text: string) => void;
    onBlur: (event: FocusEvent<HTMLElement>) => void;
    onKeyDown: (event: KeyboardEvent<HTMLElement>) => void;
  };
  verdict: Verdict;
};

/** A text box for one saved value: checked while typing, saved on Enter or on leaving, reverted on Escape. */
export function useDraft(saved: string, toEdit: (text: string) => Edit): Draft {
  const { apply } = useEditor();
  const [typed, setTyped] = useState<string | null>(null);
  const [refusal, setRefusal] = useState<string>();
  const saving = useRef<string | null>(null);
  const edit = typed === null || typed.trim() === saved ? null : toEdit(typed.trim());
  const verdict = useCheck(edit);

  function change(text: string | null): void {
    setTyped(text);
    setRefusal(undefined);
  }

  function refuse(error: unknown, box: HTMLElement): void {
    // The click that leaves the box may also close its panel, and an error would go with it.
    if (box.isConnected) setRefusal(sentence(asApiError(error)));
    else toastError(error);
  }

  async function save(box: HTMLElement): Promise<void> {
    if (!edit) return change(null);
    if (saving.current === typed) return;
    saving.current = typed;
    // Typing may go on meanwhile, and what was typed since must stay.
    await apply(edit).then(
      () => setTyped((now) => (now === typed ? null : now)),
      (error) => refuse(error, box),
    );
    saving.current = null;
  }

  return {
    input: {
      value: typed ?? saved,
      onChange: change,
      onBlur: ({ currentTarget }) => void save(currentTarget),
      onKeyDown(event) {
        if (event.key === "Escape") change(null);
        if (event.key === "Enter" && !event.nativeEvent.isComposing && !event.shiftKey) {
          event.preventDefault();
          void save(event.currentTarget);
        }
      },
    },
    verdict: refusal ? { error: refusal } : verdict,
  };
}
