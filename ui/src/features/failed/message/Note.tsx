import { StickyNote } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { useAction } from "../../../api/action";
import { call } from "../../../api/client";
import type { FailedRow } from "../../../api/generated";
import { refresh } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { ErrorNotice } from "../../../components/Notice";
import { useRefused } from "../../../components/rights";
import type { Kept } from "./drafts";

type Props = { row: FailedRow; draft: Kept<string>; takesFocus: boolean; onWrite: () => void };

export function Note({ row: { id, note }, draft, takesFocus, onWrite }: Props): ReactNode {
  const saving = useAction();
  const refused = useRefused("failed.note");
  const text = draft.value;

  if (text === null) {
    return (
      note && (
        <button type="button" className="note" title="Change the note" onClick={onWrite} {...refused}>
          <StickyNote aria-label="Note" />
          <span>{note}</span>
        </button>
      )
    );
  }

  const save = (): Promise<void> =>
    saving.run(async () => {
      await call("failed.note", { id, note: text.trim() });
      await refresh("failed.show", "failed.list");
      draft.set(null);
    });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") draft.set(null);
    else if (event.key === "Enter" && !event.shiftKey) void save();
    else return;
    event.preventDefault();
  }

  return (
    <div className="note-form">
      <textarea
        // biome-ignore lint/a11y/noAutofocus: it appears because the user asked to write
        autoFocus={takesFocus}
        className="input"
        aria-label="Note"
        placeholder="What you found, for whoever looks next"
        rows={2}
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={({ target }) => draft.set(target.value)}
        onKeyDown={onKeyDown}
      />
      {saving.error && <ErrorNotice error={saving.error} />}
      <div className="form-actions">
        <Button className="button quiet small" onClick={() => draft.set(null)}>
          Cancel
        </Button>
        <Button className="button plain small" busy={saving.busy} onClick={save}>
          Save the note
        </Button>
      </div>
    </div>
  );
}
