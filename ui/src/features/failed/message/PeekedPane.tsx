import type { ReactElement } from "react";
import type { PeekedMessage } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { Notice } from "../../../components/Notice";
import { BodyView } from "./BodyView";
import { Failure } from "./Failure";
import { Deaths, Fields, Parts, tracePart } from "./Parts";

/** A message that is still on the broker. */
export function PeekedPane({ message }: { message: PeekedMessage }): ReactElement {
  const { routing_key, framework, caveat, envelope, headers, properties, deaths } = message;
  return (
    <aside className="message" aria-label="Message">
      <header className="message-header">
        <h2 className="truncate" title={routing_key}>
          {routing_key || "No routing key"}
        </h2>
        {framework && <Badge>{framework}</Badge>}
      </header>
      <div className="message-summary">
        <Failure failed={message} />
        {caveat && <Notice tone="warning" title={caveat} />}
      </div>
      <Parts
        parts={[
          { name: "Body", content: <BodyView version={message} envelope={envelope} /> },
          { name: "Headers", count: headers.length, content: <Fields {...{ headers, properties }} /> },
          tracePart(message),
          deaths.length > 0 && {
            name: "History",
            content: (
              <div className="message-details">
                <Deaths deaths={deaths} />
              </div>
            ),
          },
        ]}
      />
    </aside>
  );
}
