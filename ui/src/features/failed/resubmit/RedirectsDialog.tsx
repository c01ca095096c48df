import { ArrowRight, Trash2 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useAction } from "../../../api/action";
import { call, type Target } from "../../../api/client";
import type { Redirect } from "../../../api/generated";
import { remember, useReading } from "../../../api/readings";
import { Badge } from "../../../components/Badge";
import { Button, IconButton } from "../../../components/Button";
import { Dialog } from "../../../components/Dialog";
import { ErrorNotice } from "../../../components/Notice";
import { toast, toastError } from "../../../components/Toasts";
import { QueueField } from "./QueueField";
import { useIsMissing } from "./queues";
import "./resubmit.css";

type Props = {
  target: Target;
  /** A queue that is missing. The dialog closes once that has a redirect. */
  from?: string;
  onClose: () => void;
};

export function RedirectsDialog({ target, from: missing, onClose }: Props): ReactElement {
  const { data, error } = useReading("redirect.list", target);
  const [from, setFrom] = useState(missing ?? "");
  const [to, setTo] = useState("");
  const saving = useAction();
  const isMissing = useIsMissing(target);
  const problem = saving.error ?? error;

  async function set(from_queue: string, to_queue: string | null): Promise<void> {
    remember("redirect.list", target, await call("redirect.set", { ...target, from_queue, to_queue }));
  }

  async function add(): Promise<void> {
    await set(from, to);
    if (from === missing) onClose();
    setFrom("");
    setTo("");
  }

  async function remove({ from_queue, to_queue }: Redirect): Promise<void> {
    await set(from_queue, null);
    toast(`Removed the redirect of ${from_queue}`, () => void set(from_queue, to_queue).catch(toastError));
  }

  return (
    <Dialog
      wide
      title={`Redirects in ${target.group}`}
      description="When a queue has moved or been renamed, what failed in it is resubmitted to the new one."
      onClose={onClose}
    >
      <form
        onInput={saving.clear}
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          void saving.run(add);
        }}
      >
        <div className="dialog-body">
          {data && data.redirects.length > 0 && (
            <ul className="tally redirects" aria-label="Redirects">
              {data.redirects.map((redirect) => (
                <li key={redirect.from_queue}>
                  <span className="mono">{redirect.from_queue}</span>
                  <ArrowRight aria-label="goes to" className="muted" />
                  <span className="mono grow">{redirect.to_queue}</span>
                  {isMissing(redirect.to_queue) && <Badge tone="warning">No such queue</Badge>}
                  <IconButton
                    needs="redirect.set"
                    icon={Trash2}
                    label={`Remove the redirect of ${redirect.from_queue}`}
                    onClick={() => saving.run(() => remove(redirect))}
                  />
                </li>
              ))}
            </ul>
          )}
          <div className="field-pair">
            <QueueField target={target} label="What failed in" value={from} onChange={setFrom} />
            <QueueField
              target={target}
              label="Goes to"
              autoFocus={missing !== undefined}
              warning={to !== "" && isMissing(to) ? "The broker has no such queue." : undefined}
              value={to}
              onChange={setTo}
            />
          </div>
        </div>
        {problem && <ErrorNotice error={problem} />}
        <footer>
          {data?.redirects.length === 0 && (
            <span className="row grow muted">There are no redirects yet.</span>
          )}
          <Button onClick={onClose}>Close</Button>
          <Button
            needs="redirect.set"
            type="submit"
            tone="primary"
            busy={saving.busy}
            disabled={from === "" || to === ""}
          >
            Save the redirect
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
