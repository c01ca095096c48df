import { type KeyboardEvent, useRef, useState } from "react";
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
    onBlur: () => void;
    onKeyDown: (event: KeyboardEvent) => void;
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

  async function save(onRefused: (error: unknown) => void): Promise<void> {
    if (!edit) return change(null);
    if (saving.current === typed) return;
    saving.current = typed;
    // Typing may go on meanwhile, and what was typed since must stay.
    await apply(edit).then(() => setTyped((now) => (now === typed ? null : now)), onRefused);
    saving.current = null;
  }

  return {
    input: {
      value: typed ?? saved,
      onChange: change,
      // The click that leaves the box may also close its panel, and take an error there with it.
      onBlur: () => void (verdict.error || refusal || save(toastError)),
      onKeyDown(event) {
        if (event.key === "Escape") change(null);
        if (event.key === "Enter" && !event.nativeEvent.isComposing && !event.shiftKey) {
          event.preventDefault();
          void save((error) => setRefusal(sentence(asApiError(error))));
        }
      },
    },
    verdict: refusal ? { error: refusal } : verdict,
  };
}
