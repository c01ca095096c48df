import { Inbox, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { SourceKind, SourceRow } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { Input } from "../../../components/Field";
import { ErrorNotice } from "../../../components/Notice";
import { ShowMore } from "../../../components/ShowMore";
import { EmptyState, ErrorState, LoadingState, Remedy } from "../../../components/State";
import { toastError } from "../../../components/Toasts";
import { PeekDialog } from "./PeekDialog";
import { PickDialog } from "./PickDialog";
import { Source } from "./Source";
import { TakeDialog } from "./TakeDialog";
import type { Collect } from "./useCollect";
import "./sources.css";

type Props = { target: Target; collect: Collect; title: string };

const KINDS: Array<[SourceKind, string]> = [
  ["picked", "Picked"],
  ["suggested", "Suggested"],
  ["own", "This solution's own"],
];
const STEP = 30;

export function Sources({ target, collect, title }: Props): ReactElement {
  const { data, error, retry } = useReading("failed.sources", target, { every: 3000 });
  const [typed, setTyped] = useState("");
  const [most, setMost] = useState(STEP);
  const [picking, setPicking] = useState(false);
  const [peeking, setPeeking] = useState<SourceRow | null>(null);
  const [asking, setAsking] = useState<{ source: SourceRow; keep: boolean } | null>(null);
  if (!data) {
    return error ? (
      <ErrorState error={error} target={target} onRetry={retry} />
    ) : (
      <LoadingState>Looking for queues of failures</LoadingState>
    );
  }

  const start = async ({ queue }: SourceRow, keep: boolean): Promise<void> =>
    keep ? collect.turn(true, queue) : void collect.now([queue]);

  /** Taking from a queue of the solution's own, which nobody reads, surprises no one. */
  function take(source: SourceRow, keep: boolean): void {
    if (source.kind === "own" && !source.consumers) start(source, keep).catch(toastError);
    else setAsking({ source, keep });
  }

  const found = data.sources.filter(({ queue }) => queue.toLowerCase().includes(typed.trim().toLowerCase()));

  function section([kind, heading]: [SourceKind, string]): ReactElement | false {
    const sources = found.filter((source) => source.kind === kind);
    return (
      sources.length > 0 && (
        <section key={kind} aria-label={heading}>
          <h3>{heading}</h3>
          <ul>
            {sources.slice(0, most).map((source) => (
              <Source
                key={source.queue}
                source={source}
                busy={collect.busy}
                onTurn={(on) =>
                  on ? take(source, true) : collect.turn(false, source.queue).catch(toastError)
                }
                onCollect={() => take(source, false)}
                onPeek={() => setPeeking(source)}
                onForget={() => collect.turn(false, source.queue, true).catch(toastError)}
              />
            ))}
          </ul>
          {sources.length > most && (
            <ShowMore hidden={sources.length - most} step={STEP} onMore={() => setMost(most + STEP)} />
          )}
        </section>
      )
    );
  }

  return (
    <div className="sources">
      <header>
        <div className="grow">
          <h2>{title}</h2>
          <p className="muted">
            Collecting moves a queue's messages off the broker, into Harebell's database on this computer,
            where they can be searched, mended and resubmitted. While a switch is on, they are moved as they
            come.
          </p>
        </div>
        <Button needs="failed.collecting" icon={Plus} onClick={() => setPicking(true)}>
          Pick another queue…
        </Button>
      </header>
      {error && (
        <ErrorNotice error={error} actions={<Remedy error={error} target={target} onRetry={retry} />} />
      )}
      {(data.sources.length > 12 || typed !== "") && (
        <Input aria-label="Find a source" placeholder="Find a source" value={typed} onChange={setTyped} />
      )}
      {KINDS.map(section)}
      {found.length === 0 && (
        <EmptyState
          icon={Inbox}
          title={typed ? "No source has such a name" : "No queue looks like one of failures"}
        >
          Queues are suggested by their names and by dead-letter bindings. Any other can be picked.
        </EmptyState>
      )}
      {picking && (
        <PickDialog
          target={target}
          onPick={(queue) => collect.turn(false, queue)}
          onClose={() => setPicking(false)}
        />
      )}
      {peeking && (
        <PeekDialog
          target={target}
          source={peeking}
          onCollect={() => void start(peeking, false)}
          onClose={() => setPeeking(null)}
        />
      )}
      {asking && (
        <TakeDialog
          {...asking}
          onTake={() => start(asking.source, asking.keep)}
          onClose={() => setAsking(null)}
        />
      )}
    </div>
  );
}
