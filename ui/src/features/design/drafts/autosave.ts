import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { asApiError } from "../../../api/client";
import type { Edit } from "../../../api/generated";
import { sentence } from "../../../components/format";
import { toastError } from "../../../components/Toasts";
import { useCheck, type Verdict } from "../check";
import { type Held, type Subject, useHeld } from "./held";

export type Autosaved<T> = Omit<Held<T>, "save"> & {
  refusal: string | undefined;
  save: () => void;
  /** Changes and saves at once, for a switch or a list. */
  commit: (value: T) => void;
};

/** A value with no Save button. */
export function useAutosave<T>(subject: Subject<T>, toEdit: (value: T) => Edit): Autosaved<T> {
  const held = useHeld(subject);
  const [refusal, setRefusal] = useState<string>();
  const onScreen = useRef(true);
  useEffect(() => {
    onScreen.current = true;
    return () => {
      onScreen.current = false;
    };
  }, []);

  function save(): void {
    held.save(toEdit).catch((error: unknown) => {
      // The click that leaves a box may also close its panel, and an error would go with it.
      if (!onScreen.current) toastError(error);
      else if (asApiError(error).code !== "conflict") setRefusal(sentence(asApiError(error)));
    });
  }

  function change(value: T): void {
    held.change(value);
    setRefusal(undefined);
  }

  return {
    ...held,
    refusal: held.dirty ? refusal : undefined,
    change,
    save,
    commit(value) {
      change(value);
      save();
    },
    keepMine() {
      held.keepMine();
      save();
    },
  };
}

export type TextDraft = Autosaved<string> & {
  input: {
    value: string;
    onChange: (text: string) => void;
    onBlur: () => void;
    onKeyDown: (event: KeyboardEvent) => void;
  };
  verdict: Verdict;
};

/** A text box for one saved value: checked while typing, saved on Enter or on leaving, reverted on Escape. */
export function useTextDraft(
  subject: Omit<Subject<string>, "text">,
  toEdit: (text: string) => Edit,
): TextDraft {
  const trimmed = (text: string): Edit => toEdit(text.trim());
  const draft = useAutosave({ ...subject, text: (text) => text || "nothing" }, trimmed);
  const verdict = useCheck(draft.dirty && draft.theirs === null ? trimmed(draft.value) : null);

  return {
    ...draft,
    verdict: draft.refusal ? { error: draft.refusal } : verdict,
    input: {
      value: draft.value,
      onChange: draft.change,
      onBlur: draft.save,
      onKeyDown(event) {
        if (event.key === "Escape" && draft.dirty) {
          event.stopPropagation();
          draft.discard();
        }
        if (event.key === "Enter" && !event.nativeEvent.isComposing && !event.shiftKey) {
          event.preventDefault();
          draft.save();
        }
      },
    },
  };
}
