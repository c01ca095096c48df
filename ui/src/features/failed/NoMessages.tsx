import { CircleCheck, Download, Inbox, SearchX, TextSearch, Trash2 } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../components/Button";
import { counted } from "../../components/format";
import { EmptyState } from "../../components/State";
import { isNarrowed, onShelf, shelfOf } from "./find/filter";
import type { Filtering } from "./find/useFilter";
import type { Collect } from "./sources/useCollect";

type Props = {
  filtering: Filtering;
  /** Without topics there are no dead-letter queues of ours, and so no ground to say that all is well. */
  designed: boolean;
  inMemory: boolean;
  waiting: number | null;
  collect: Collect;
  onSources: () => void;
};

export function NoMessages({
  filtering,
  designed,
  inMemory,
  waiting,
  collect,
  onSources,
}: Props): ReactElement {
  const { filter, change, replace } = filtering;
  const shelf = shelfOf(filter);
  const collectThem = shelf === "unresolved" && !inMemory && waiting !== null && waiting > 0 && (
    <Button
      tone="primary"
      needs="failed.collect"
      icon={Download}
      disabled={collect.busy}
      onClick={() => collect.now()}
    >
      Collect {counted(waiting, "message")}
    </Button>
  );
  const sources = !inMemory && <Button onClick={onSources}>Show the sources</Button>;

  if (isNarrowed(filter)) {
    const byWords = filter.search !== undefined && !filter.anywhere;
    const actions = (
      <>
        {collectThem}
        {byWords && (
          <Button icon={TextSearch} onClick={() => change({ anywhere: true })}>
            Search inside words
          </Button>
        )}
        <Button onClick={() => replace(onShelf(shelf))}>Clear the filters</Button>
      </>
    );
    return (
      <EmptyState icon={SearchX} title={`No ${shelf} message matches`} actions={actions}>
        {byWords &&
          "A search matches from the start of a word. Looking inside words reads every message, and takes longer. "}
        {collectThem && "Messages that still wait on the broker are found once they are collected."}
        {!byWords && !collectThem && "The other tabs keep the same filters."}
      </EmptyState>
    );
  }
  if (shelf === "resolved") {
    return (
      <EmptyState icon={Inbox} title="Nothing resolved yet">
        A message is listed here once its resubmission is confirmed, or you mark it as resolved.
      </EmptyState>
    );
  }
  if (shelf === "discarded") {
    return (
      <EmptyState icon={Trash2} title="Nothing discarded">
        Messages that you discard are kept here, and can be restored.
      </EmptyState>
    );
  }
  if (!designed) {
    return (
      <EmptyState icon={Inbox} title="Nothing unresolved" actions={sources}>
        More may wait on the broker, in queues that are not being collected.
      </EmptyState>
    );
  }
  if (waiting !== 0 && !inMemory) {
    return (
      <EmptyState
        icon={Inbox}
        title="Nothing collected"
        actions={
          <>
            {collectThem}
            {sources}
          </>
        }
      >
        {waiting === null
          ? "Whether any failed messages wait on the broker is not known."
          : "Collecting moves the failed messages off the broker into Harebell's database, to be read, mended and resubmitted."}
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={CircleCheck} tone="good" title="No failed messages">
      Messages that a receiver fails, that expire or that reach nobody are listed here
      {inMemory ? " at once." : " once collected."}
    </EmptyState>
  );
}
