import { useEffect, useState } from "react";
import { call, type Target } from "../../../api/client";
import type { Selection } from "../../../api/generated";
import { unsavedIds } from "../message/drafts";

/** How many of the chosen have unsaved edits. For a filter, it is how many of the group's open messages do. */
export function useUnsaved({ solution, group }: Target, selection: Selection): number {
  const [drafts] = useState(unsavedIds);
  const [inGroup, setInGroup] = useState(0);
  const isFilter = "all" in selection;
  useEffect(() => {
    if (!isFilter) return;
    // One by one, since a preview refuses a message that is gone or of another group.
    const counts = [...drafts].map((id) =>
      call("failed.preview", { solution, group, selection: { ids: [id] } }).then(
        ({ total }) => total,
        () => 0,
      ),
    );
    void Promise.all(counts).then((all) => setInGroup(all.filter(Boolean).length));
  }, [solution, group, drafts, isFilter]);
  return "ids" in selection ? selection.ids.filter((id) => drafts.has(id)).length : inGroup;
}
