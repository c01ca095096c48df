import { ChevronLeft, ChevronRight, Send } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useFailures, useIsInMemory } from "../../api/broker";
import type { Target } from "../../api/client";
import type { FailedFilter, FailedRow, Solution } from "../../api/generated";
import { useReading } from "../../api/readings";
import { Button, IconButton } from "../../components/Button";
import { SearchInput, Select } from "../../components/Field";
import { count, counted } from "../../components/format";
import { Grid } from "../../components/grid/Grid";
import { NO_ROWS, pick, type RowSelection } from "../../components/grid/selection";
import { ErrorNotice } from "../../components/Notice";
import { Page } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { ErrorState, LoadingState } from "../../components/State";
import { useSettled } from "../../components/time";
import { Collecting } from "./Collecting";
import { COLUMNS, NARROW_COLUMNS } from "./columns";
import { MessagePane } from "./MessagePane";
import { NoMessages } from "./NoMessages";
import { ResubmitStatus, useResubmit } from "./Resubmit";
import "./failed.css";

type Props = {
  target: Target;
  guard: string | null;
  solution: Solution;
  party: string | null;
  onParty: (party: string | null) => void;
};

const PAGE_SIZE = 500;
const rowId = (row: FailedRow): number => row.id;

export function FailedPage({ target, guard, solution, party, onParty }: Props): ReactElement {
  const failures = useFailures(target);
  const inMemory = useIsInMemory(target);
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim());
  const [resolved, setResolved] = useState(false);
  const [newestFirst, setNewestFirst] = useState(true);
  const filter: FailedFilter = { search: search || undefined, party: party ?? undefined, resolved };

  // A page number and a selection belong to one list, and start again with another.
  const listId = JSON.stringify([filter, newestFirst]);
  const start = { listId, page: 0, selection: NO_ROWS as RowSelection<number> };
  const [place, setPlace] = useState(start);
  const { page, selection } = place.listId === listId ? place : start;
  const setSelection = (next: RowSelection<number>): void => setPlace({ listId, page, selection: next });
  const turnTo = (next: number): void => setPlace({ ...start, page: next });

  const request = {
    ...target,
    ...filter,
    oldest_first: !newestFirst,
    limit: PAGE_SIZE,
    offset: page * PAGE_SIZE,
  };
  const list = useReading("failed.list", request, { every: 3000, keep: true });
  const { messages = [], total = 0 } = list.data ?? {};
  if (page > 0 && list.data && !list.outdated && page * PAGE_SIZE >= total) turnTo(page - 1);

  const selected = messages.filter(({ id }) => selection.keys.has(id));
  const open = selection.keys.size === 1 ? [...selection.keys][0] : undefined;
  const resubmit = useResubmit(target, guard, () => setSelection(NO_ROWS));
  const summary = failures.summary.data;
  // Messages may be left from a party that the design no longer has.
  const names = new Set([...solution.parties.map(({ name }) => name), ...failures.byParty.keys()]);
  if (party !== null) names.add(party);

  const tools = (
    <>
      <Segmented
        label="Status"
        value={resolved ? "resolved" : "unresolved"}
        options={[
          {
            value: "unresolved",
            label: (
              <>
                Unresolved <span className="muted">{count(summary?.unresolved ?? null)}</span>
              </>
            ),
          },
          {
            value: "resolved",
            label: (
              <>
                Resolved <span className="muted">{count(summary?.resolved ?? null)}</span>
              </>
            ),
          },
        ]}
        onChange={(status) => setResolved(status === "resolved")}
      />
      <SearchInput label="Search messages" value={typed} onChange={setTyped} />
      <Select aria-label="Party" value={party ?? ""} onChange={(name) => onParty(name || null)}>
        <option value="">All parties</option>
        {[...names].toSorted().map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </Select>
      <span className="grow" />
      {!resolved && selected.length > 1 && (
        <Button tone="primary" icon={Send} disabled={resubmit.busy} onClick={() => resubmit.some(selected)}>
          Resubmit {count(selected.length)} selected…
        </Button>
      )}
      {!resolved && (
        <Button
          disabled={total === 0 || list.outdated || resubmit.busy}
          onClick={() => resubmit.all(filter, total)}
        >
          Resubmit all{search || party ? " that match" : ""}…
        </Button>
      )}
    </>
  );

  function clearFilters(): void {
    setTyped("");
    onParty(null);
  }

  function body(): ReactElement {
    if (!list.data) {
      return list.error ? (
        <ErrorState error={list.error} onRetry={list.retry} />
      ) : (
        <LoadingState>Reading failed messages</LoadingState>
      );
    }
    if (messages.length === 0) {
      return (
        <NoMessages
          filtered={Boolean(search || party)}
          resolved={resolved}
          designed={solution.topics.length > 0}
          inMemory={inMemory}
          waiting={failures.waiting}
          onClear={clearFilters}
        />
      );
    }
    return (
      <>
        <Grid
          label="Failed messages"
          rows={messages}
          columns={open === undefined ? COLUMNS : NARROW_COLUMNS}
          rowKey={rowId}
          selection={selection}
          onSelect={setSelection}
          sort={{ column: "failed", descending: newestFirst }}
          onSort={({ descending }) => setNewestFirst(descending)}
        />
        <footer className="grid-footer">
          <span>
            {total > PAGE_SIZE &&
              `${count(page * PAGE_SIZE + 1)}–${count(page * PAGE_SIZE + messages.length)} of `}
            {counted(total, "message")}
          </span>
          <span className="grow">{selected.length > 1 && `${count(selected.length)} selected`}</span>
          {total > PAGE_SIZE && (
            <>
              <IconButton
                icon={ChevronLeft}
                label="Previous page"
                disabled={page === 0}
                onClick={() => turnTo(page - 1)}
              />
              <IconButton
                icon={ChevronRight}
                label="Next page"
                disabled={(page + 1) * PAGE_SIZE >= total}
                onClick={() => turnTo(page + 1)}
              />
            </>
          )}
        </footer>
      </>
    );
  }

  return (
    <Page title="Failed" tools={tools}>
      {!inMemory && <Collecting target={target} failures={failures} />}
      <ResubmitStatus job={resubmit.job} onOpen={(id) => setSelection(pick(selection, [], id, "only"))} />
      {list.data && list.error && <ErrorNotice error={list.error} />}
      <div className="failed-panes">
        <div className="page" key={`${listId} ${page}`}>
          {body()}
        </div>
        {open !== undefined && (
          <MessagePane
            key={open}
            id={open}
            busy={resubmit.busy}
            onResubmit={(row) => resubmit.some([row])}
            onClose={() => setSelection(NO_ROWS)}
          />
        )}
      </div>
      {resubmit.dialog}
    </Page>
  );
}
