import type { ReactElement } from "react";
import type { FailedMessage } from "../../../api/generated";
import { Notice } from "../../../components/Notice";

type Props = { message: FailedMessage; onOpen: (id: number) => void };

/** What to know before sending a message again. */
export function Warnings({ message, onOpen }: Props): ReactElement {
  const { id, status, chain, previous, resubmit_error, possible_duplicate, caveat } = message;
  const next = chain.find((row) => row.previous === id);
  const earlier = chain.find((row) => row.id === previous);
  const link = (to: number, text: string): ReactElement => (
    <button type="button" className="text-link" onClick={() => onOpen(to)}>
      {text}
    </button>
  );
  return (
    <>
      {status === "unresolved" && resubmit_error && (
        <Notice tone="warning" title="The last resubmit failed">
          <p>{resubmit_error}</p>
        </Notice>
      )}
      {next && <Notice tone="warning" title={<>It failed again. {link(next.id, "Open that failure")}</>} />}
      {earlier && !next && (
        <Notice
          tone="neutral"
          title={<>It was resubmitted before. {link(earlier.id, "Open that failure")}</>}
        />
      )}
      {possible_duplicate && (
        <Notice tone="warning" title="Possibly a duplicate">
          <p>It has no id, and came again after a crash looking just like one that was stored.</p>
        </Notice>
      )}
      {caveat && <Notice tone="warning" title={caveat} />}
    </>
  );
}
