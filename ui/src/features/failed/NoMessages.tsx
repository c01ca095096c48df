import { CircleCheck, Inbox, SearchX } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../components/Button";
import { EmptyState } from "../../components/State";

type Props = {
  filtered: boolean;
  resolved: boolean;
  /** Without topics there are no dead-letter queues of ours, and so no ground to say that all is well. */
  designed: boolean;
  inMemory: boolean;
  waiting: number | null;
  onClear: () => void;
};

export function NoMessages({
  filtered,
  resolved,
  designed,
  inMemory,
  waiting,
  onClear,
}: Props): ReactElement {
  if (filtered) {
    return (
      <EmptyState
        icon={SearchX}
        title="No collected message matches"
        actions={<Button onClick={onClear}>Clear the filters</Button>}
      />
    );
  }
  if (resolved) {
    return (
      <EmptyState icon={Inbox} title="Nothing resolved yet">
        A message is listed here once its resubmission is confirmed.
      </EmptyState>
    );
  }
  if (!designed) {
    return (
      <EmptyState icon={Inbox} title="Nothing collected">
        This solution has no dead-letter queues of its own. To mend the messages in an existing one, choose
        “From another queue”.
      </EmptyState>
    );
  }
  if (waiting !== 0 && !inMemory) {
    return (
      <EmptyState icon={Inbox} title="Nothing collected">
        {waiting === null
          ? "Whether any failed messages wait on the broker is not known."
          : "Collect the messages that wait on the broker to read, mend and resubmit them."}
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
