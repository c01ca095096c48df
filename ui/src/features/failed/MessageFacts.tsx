import type { ReactElement } from "react";
import type { Death, FailedMessage } from "../../api/generated";
import { Badge } from "../../components/Badge";
import { bytes, count, counted, moment } from "../../components/format";
import { Facts, FieldList } from "../../components/message/Facts";
import { explanation, isUndelivered, reasonText } from "./reasons";

export function Origin({ message }: { message: FailedMessage }): ReactElement {
  const isRemoved = message.reason === "removed";
  const nowhere = message.reason === "unroutable" ? "No queue took it" : "Not recorded";
  return (
    <div className="message-origin">
      <ErrorChain type={message.exception_type} error={message.error} />
      <Facts
        facts={[
          ["Why", explanation(message.reason)],
          [isUndelivered(message) ? "Sent by" : "Party", message.party],
          ["Host", message.host],
          ["Attempts", message.attempts === null ? null : count(message.attempts)],
          [
            isRemoved ? "Waited in" : "Failed in",
            message.origin_queue ?? (isUndelivered(message) ? null : nowhere),
          ],
          [isRemoved ? "Moved at" : "Failed at", moment(message.failed_at)],
          ["Resolved at", message.resolved_at === null ? null : moment(message.resolved_at)],
          ["Last resubmit", message.resubmit_error],
        ]}
      />
    </div>
  );
}

function ErrorChain({
  type,
  error,
}: {
  type: string | null;
  error: string | null;
}): ReactElement | undefined {
  if (!type && !error) return undefined;
  return (
    <section className="error-chain" aria-label="Error">
      {type && <h3 className="mono">{type}</h3>}
      <ol>
        {error?.split("\n").map((line, depth) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a cause has no identity but its depth
          <li key={depth}>{line}</li>
        ))}
      </ol>
    </section>
  );
}

export function Fields({ message }: { message: FailedMessage }): ReactElement {
  return (
    <div className="message-details">
      <FieldList title="Properties" fields={message.properties} />
      <FieldList title="Headers" fields={message.headers} typed />
      <section>
        <h3>Delivery</h3>
        <Facts
          facts={[
            ["Number", `${message.id}`],
            ["Exchange", message.exchange || "The default exchange"],
            ["Size", bytes(message.size)],
            ["Collected from", message.source_queue],
            ["Collected at", moment(message.collected_at)],
          ]}
        />
      </section>
    </div>
  );
}

export function Deaths({ deaths }: { deaths: Death[] }): ReactElement {
  return (
    <div className="message-details">
      {deaths.length === 0 && <p className="muted">The broker has not dead-lettered this message.</p>}
      {deaths.map((death) => (
        <section key={JSON.stringify(death)}>
          <h3 className="row">
            {reasonText(death.reason)} {death.count !== null && <Badge>{counted(death.count, "time")}</Badge>}
          </h3>
          <Facts
            facts={[
              ["Queue", death.queue],
              ["Exchange", death.exchange],
              ["Routing keys", death.routing_keys.join(", ")],
              ["Time", moment(death.time)],
            ]}
          />
        </section>
      ))}
    </div>
  );
}
