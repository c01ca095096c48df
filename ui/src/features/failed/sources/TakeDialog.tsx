import type { ReactElement } from "react";
import type { SourceRow } from "../../../api/generated";
import { FormDialog } from "../../../components/Dialog";
import { counted } from "../../../components/format";
import { Notice } from "../../../components/Notice";

type Props = { source: SourceRow; keep: boolean; onTake: () => Promise<void>; onClose: () => void };

export function TakeDialog({ source, keep, onTake, onClose }: Props): ReactElement {
  const what = source.messages ? counted(source.messages, "message") : "its messages";
  return (
    <FormDialog
      wide
      title={`${keep ? "Keep collecting" : "Collect"} from ${source.queue}`}
      description={`This moves ${what} off the broker, into Harebell's database on this computer${keep ? ", and then each new one as it comes" : ""}. Other tools will no longer find them in the queue.`}
      action={keep ? "Start collecting" : `Move ${what}`}
      danger={Boolean(source.consumers)}
      onSubmit={onTake}
      onClose={onClose}
    >
      <OtherConsumers consumers={source.consumers} />
    </FormDialog>
  );
}

export function OtherConsumers({ consumers }: Pick<SourceRow, "consumers">): ReactElement | undefined {
  if (!consumers) return undefined;
  return (
    <Notice tone="warning" title={`This queue has ${counted(consumers, "other consumer")}`}>
      <p>Some program reads it, and would not get the messages that Harebell takes.</p>
    </Notice>
  );
}
