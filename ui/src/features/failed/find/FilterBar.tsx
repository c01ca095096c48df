import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { ApiError, FailedSummary } from "../../../api/generated";
import { Advice, Attention } from "./Attention";
import { Chips } from "./Chips";
import { DatesDialog } from "./DatesDialog";
import { FilterMenu } from "./FilterMenu";
import { PathFilter } from "./PathFilter";
import { SavedSearches } from "./SavedSearches";
import type { Filtering } from "./useFilter";

type Props = {
  target: Target;
  summary: FailedSummary | undefined;
  filtering: Filtering;
  /** Why the engine refuses the JSONPath. */
  pathError: ApiError | undefined;
};

/** It is there without a filter too, so that the first chip moves nothing from under the pointer. */
export function FilterBar({ target, summary, filtering, pathError }: Props): ReactElement {
  const { filter, change, replace } = filtering;
  const [editingDates, setEditingDates] = useState(false);
  const [editingPath, setEditingPath] = useState(false);
  const onDates = (): void => setEditingDates(true);

  function setPath(json_path: string | undefined, keepBox: boolean): void {
    setEditingPath(keepBox);
    change({ json_path });
  }

  return (
    <>
      <div className="failed-filters">
        <FilterMenu {...{ target, filtering, onDates }} onPath={() => setEditingPath(true)} />
        <SavedSearches target={target} filtering={filtering} />
        <div className="grow">
          <Chips filtering={filtering} onEditDates={onDates} />
        </div>
        {summary && <Attention summary={summary} filter={filter} onShow={replace} />}
      </div>
      {(editingPath || filter.json_path !== undefined) && (
        <PathFilter
          applied={filter.json_path}
          error={pathError}
          onApply={(path) => setPath(path, path === undefined)}
          onClose={() => setPath(undefined, false)}
        />
      )}
      <Advice filter={filter} />
      {editingDates && (
        <DatesDialog filter={filter} onChange={change} onClose={() => setEditingDates(false)} />
      )}
    </>
  );
}
