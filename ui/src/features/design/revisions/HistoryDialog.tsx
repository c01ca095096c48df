import { RotateCcw } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useState } from "react";
import { useAction } from "../../../api/action";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { Dialog } from "../../../components/Dialog";
import { Select } from "../../../components/Field";
import { age, moment } from "../../../components/format";
import { ErrorNotice } from "../../../components/Notice";
import { useNow } from "../../../components/time";
import type { Span } from "../current";
import { useEditor } from "../editor";
import { Changes } from "./Changes";
import { useRevisions } from "./pages";
import "./revisions.css";

export function HistoryDialog({ initial, onClose }: { initial: Span; onClose: () => void }): ReactElement {
  const { design, restore } = useEditor();
  const solution = design.solution.id;
  const { revisions, error, more } = useRevisions(solution, design.revision);
  const [{ from, to }, setSpan] = useState(initial);
  const restoring = useAction();
  const now = useNow();
  const failure = restoring.error ?? error;

  function choose(number: number): void {
    setSpan({ from: number - 1, to: number });
    document.getElementById(`revision-${number}`)?.scrollIntoView({ block: "nearest" });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const distance = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!distance) return;
    event.preventDefault();
    const next = revisions[revisions.findIndex(({ number }) => number === to) + distance];
    if (next) choose(next.number);
  }

  return (
    <Dialog title={`History of ${design.solution.name}`} onClose={onClose}>
      <div className="history">
        <div className="history-list">
          <div
            role="listbox"
            aria-label="Revisions"
            aria-activedescendant={`revision-${to}`}
            tabIndex={0}
            onKeyDown={onKeyDown}
          >
            {revisions.map(({ number, summary, author, saved_at }) => (
              // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the focus and the keys
              <div
                key={number}
                id={`revision-${number}`}
                role="option"
                className="revision"
                aria-selected={number === to}
                data-base={number === from || undefined}
                onClick={({ shiftKey }) =>
                  shiftKey && number !== to ? setSpan({ from: number, to }) : choose(number)
                }
              >
                <span className="revision-number">{number}</span>
                <div className="grow">
                  <p className="truncate" title={summary}>
                    {summary}
                  </p>
                  <p className="truncate muted">
                    {author} · <time title={moment(saved_at)}>{age(saved_at, now)}</time>
                  </p>
                </div>
                {number === design.revision && <Badge tone="accent">Current</Badge>}
              </div>
            ))}
          </div>
          {more && (
            <Button tone="quiet" onClick={more}>
              Show older revisions
            </Button>
          )}
        </div>
        <section className="history-changes" aria-label="Comparison">
          <header className="row">
            <strong>Revision {to}</strong>
            <span className="muted">compared with</span>
            <Select
              aria-label="Compare with"
              value={from}
              onChange={(value) => setSpan({ from: Number(value), to })}
            >
              {!revisions.some(({ number }) => number === from) && (
                <option value={from}>{from > 0 ? from : "nothing"}</option>
              )}
              {revisions.map(
                ({ number, summary }) =>
                  number !== to && (
                    <option key={number} value={number}>
                      {number}: {summary}
                    </option>
                  ),
              )}
            </Select>
          </header>
          {failure && <ErrorNotice error={failure} />}
          {from > 0 ? (
            <Changes key={`${from} ${to}`} solution={solution} from={from} to={to} />
          ) : (
            <p className="changes-note">This is the first revision. Choose another to compare it with.</p>
          )}
        </section>
      </div>
      <footer>
        <p className="grow muted">Restoring saves a new revision, so nothing here is lost.</p>
        <Button onClick={onClose}>Close</Button>
        <Button
          tone="primary"
          needs="design"
          icon={RotateCcw}
          busy={restoring.busy}
          disabled={to === design.revision}
          onClick={() => restoring.run(() => restore(to).then(onClose))}
        >
          Restore revision {to}
        </Button>
      </footer>
    </Dialog>
  );
}
