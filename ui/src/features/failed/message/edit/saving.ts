import { useEffect, useState } from "react";
import { asApiError, call } from "../../../../api/client";
import type { ApiError, EditFailed, FailedMessage } from "../../../../api/generated";
import { refresh, remember } from "../../../../api/readings";
import { toast, toastError } from "../../../../components/Toasts";
import { useSettledValue } from "../../../../components/time";
import { editsOf, type FieldChanges } from "./draft";

export async function saveEdit(edit: EditFailed): Promise<void> {
  remember("failed.show", { id: edit.id }, await call("failed.edit", edit));
  void refresh("failed.list");
}

export async function revert(message: FailedMessage): Promise<void> {
  await saveEdit({ id: message.id, reset: true });
  toast("The message is the original again", () => void saveEdit(editsOf(message)).catch(toastError));
}

type Trial = Pick<FailedMessage, "changes" | "cleaned"> & { error?: ApiError };

/** What the engine makes of headers and properties as they are typed. Of its answer, the body is not kept. */
export function useTrial(message: FailedMessage, typed: FieldChanges): Trial {
  const { id } = message;
  const fields = useSettledValue(typed);
  const [trial, setTrial] = useState<Partial<Trial>>({});

  useEffect(() => {
    if (fields.headers.length + fields.properties.length === 0) return setTrial({});
    let isCurrent = true;
    call("failed.edit", { id, ...fields, dry_run: true }).then(
      ({ changes, cleaned }) => isCurrent && setTrial({ changes, cleaned }),
      (error) => isCurrent && setTrial((last) => ({ ...last, error: asApiError(error) })),
    );
    return () => {
      isCurrent = false;
    };
  }, [id, fields]);

  return { changes: message.changes, cleaned: message.cleaned, ...trial };
}
