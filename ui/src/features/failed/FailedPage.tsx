import { ArrowLeft, Braces, Inbox } from "lucide-react";
import { type ReactElement, useState } from "react";
import { useFailures, useIsInMemory } from "../../api/broker";
import type { Target } from "../../api/client";
import type { Facet, FailedFilter, Solution } from "../../api/generated";
import { Button } from "../../components/Button";
import { type Command, useCommands } from "../../components/commands";
import { ErrorNotice } from "../../components/Notice";
import { Page } from "../../components/Page";
import { EmptyState, ErrorState, LoadingState, Remedy } from "../../components/State";
import { actionsFor, type Batch, type Doers } from "./actions";
import { FailureChart } from "./find/FailureChart";
import { FilterBar } from "./find/FilterBar";
import { FindTools } from "./find/FindTools";
import { isNarrowed, shelfOf } from "./find/filter";
import { Groups } from "./find/Groups";
import { useFilter } from "./find/useFilter";
import { refreshFailed, useFollowing } from "./following";
import { ListBar } from "./list/ListBar";
import { MessageList } from "./list/MessageList";
import { indexOf, rowAt } from "./list/pages";
import { useList } from "./list/useList";
import { usePicking } from "./list/usePicking";
import { MoreMenu } from "./MoreMenu";
import { MessagePane } from "./message/MessagePane";
import { NoMessages } from "./NoMessages";
import { useResubmit } from "./resubmit/useResubmit";
import { Collecting, CollectStatus } from "./sources/Collecting";
import { Sources } from "./sources/Sources";
import { useCollect } from "./sources/useCollect";
import { ExportDialog } from "./tidy/ExportDialog";
import { useMarking } from "./tidy/useMarking";
import "./failed.css";
import "./find/find.css";
import "./tidy/tidy.css";

type Props = {
  target: Target;
  guard: string | null;
  solution: Solution;
  /** The failures that are shown at first, such as those of a party or a queue. */
  whose: FailedFilter;
};

export function FailedPage({ target, guard, solution, whose }: Props): ReactElement {
  const failures = useFailures(target);
  const summary = failures.summary.data;
  const inMemory = useIsInMemory(target);
  const designed = solution.topics.length > 0;
  useFollowing(target, failures.summary);

  const filtering = useFilter(whose);
  const { filter, change } = filtering;
  const [by, setBy] = useState<Facet>("cause");
  const [newestFirst, setNewestFirst] = useState(true);
  const list = useList(target, filter, newestFirst);
  const picking = usePicking(list);

  const [atSources, setAtSources] = useState(false);
  const [exporting, setExporting] = useState<Batch | null>(null);
  const onSources = (): void => setAtSources(true);
  useCommands([
    {
      section: "Failed",
      title: "Sources of failed messages",
      icon: Inbox,
      disabled: inMemory,
      run: onSources,
    },
  ]);

  function backToList(): void {
    picking.clear();
    document.querySelector<HTMLElement>(".failed-list table")?.focus({ preventScroll: true });
  }

  /** For the end of an action, by when the user may have opened the next message. */
  function wayBack(): () => void {
    const unpick = picking.unpickLater();
    return () => {
      const hasMovedOn = unpick();
      if (!hasMovedOn) backToList();
    };
  }

  function openMessage(id: number): void {
    setAtSources(false);
    picking.show(id);
  }

  const collect = useCollect(target);
  const resubmit = useResubmit(target, guard, solution, wayBack, openMessage);
  const marking = useMarking(target, guard, wayBack);
  const isFilterBehind = list.outdated || filtering.typed.trim() !== (filter.search ?? "");
  const doers: Doers = {
    resubmit: resubmit.open,
    mark: marking.mark,
    export: setExporting,
    busy: resubmit.busy || marking.busy || isFilterBehind,
  };
  const groupActions = (all: FailedFilter, total: number): Command[] =>
    Object.values(actionsFor({ selection: { all }, total }, "this group", shelfOf(filter), doers));

  const isBadPath =
    filter.json_path !== undefined && list.error?.code === "invalid_request" && !list.outdated;
  const isUnused = summary !== undefined && summary.unresolved + summary.resolved + summary.discarded === 0;
  const leadsToSources =
    !designed && !inMemory && isUnused && !isNarrowed(filter) && shelfOf(filter) === "unresolved";
  const hasRows = Boolean(list.total);

  function messages(): ReactElement {
    if (hasRows) {
      return (
        <>
          <ListBar {...{ filter, list, picking, doers }} />
          <FailureChart target={target} filter={filter} onChange={change} />
          <MessageList key={list.key} {...{ list, picking, newestFirst }} onOrder={setNewestFirst} />
        </>
      );
    }
    if (isBadPath) return <EmptyState icon={Braces} title="Mend the JSONPath to see what it finds" />;
    if (list.error && !list.outdated) return <ErrorState error={list.error} onRetry={refreshFailed} />;
    if (list.total === undefined || list.outdated)
      return <LoadingState>Reading failed messages</LoadingState>;
    if (leadsToSources) {
      return <Sources target={target} collect={collect} title="Choose where failed messages come from" />;
    }
    return (
      <NoMessages {...{ filtering, designed, inMemory, collect, onSources }} waiting={failures.waiting} />
    );
  }

  const tools = (
    <>
      {atSources ? (
        <Button icon={ArrowLeft} onClick={() => setAtSources(false)}>
          Back to the messages
        </Button>
      ) : (
        <FindTools summary={summary} filtering={filtering} />
      )}
      <span className="grow" />
      <MoreMenu {...{ target, guard, marking }} onOpenMessage={openMessage} />
    </>
  );

  return (
    <Page title="Failed" tools={tools}>
      {atSources ? (
        <Sources target={target} collect={collect} title="Sources" />
      ) : (
        <>
          {!leadsToSources && (
            <FilterBar {...{ target, summary, filtering }} pathError={isBadPath ? list.error : undefined} />
          )}
          <div className="failed-panes">
            {(hasRows || filter[by] !== undefined) && (
              <Groups {...{ target, filter, by }} onBy={setBy} onChange={change} actions={groupActions} />
            )}
            <div className="page">{messages()}</div>
            {picking.open !== undefined && (
              <MessagePane
                key={picking.open}
                id={picking.open}
                row={rowAt(list, indexOf(list, picking.open) ?? -1) ?? picking.rows.get(picking.open)}
                onClose={backToList}
                onOpen={openMessage}
                onResubmit={resubmit.open}
                onMark={marking.mark}
              />
            )}
          </div>
        </>
      )}
      <div className="page failed-status">
        {hasRows && list.error && (
          <ErrorNotice error={list.error} actions={<Remedy error={list.error} onRetry={refreshFailed} />} />
        )}
        {resubmit.status}
        {marking.status}
        <CollectStatus {...{ target, failures, collect }} />
      </div>
      {!inMemory && !atSources && <Collecting {...{ failures, collect, designed, onSources }} />}
      {resubmit.dialog}
      {marking.dialog}
      {exporting && <ExportDialog target={target} {...exporting} onClose={() => setExporting(null)} />}
    </Page>
  );
}
