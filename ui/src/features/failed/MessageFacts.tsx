import type { ReactElement } from "react";
import type { Death, FailedMessage, Field } from "../../api/generated";
import { Badge } from "../../components/Badge";
import { bytes, counted, moment } from "../../components/format";
import { reasonText } from "./columns";

export function Origin({ message }: { message: FailedMessage }): ReactElement {
  const error = [message.exception_type, message.error].filter(Boolean).join(": ");
  const isRemoved = message.reason === "removed";
  return (
    <div className="message-origin">
      <Facts
        facts={[
          ["Error", error || null],
          ["Why", isRemoved ? "It had not failed. A deployment moved it here, and removed its queue." : null],
          ["Party", message.party],
          [
            isRemoved ? "Waited in" : "Failed in",
            message.origin_queue ?? (message.reason === "unroutable" ? "No queue took it" : "Not recorded"),
          ],
          [isRemoved ? "Moved at" : "Failed at", moment(message.failed_at)],
          ["Resolved at", message.resolved_at === null ? null : moment(message.resolved_at)],
          ["Last attempt", message.resubmit_error],
        ]}
      />
    </div>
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

function FieldList({
  title,
  fields,
  typed,
}: {
  title: string;
  fields: Field[];
  typed?: boolean;
}): ReactElement {
  return (
    <section>
      <h3>{title}</h3>
      {fields.length === 0 && <p className="muted">None.</p>}
      <dl className="facts fields mono">
        {fields.map(({ name, type, value }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {typed && <Badge>{type}</Badge>}
              {value}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** Leaves out the facts that are null. */
function Facts({ facts }: { facts: Array<[string, string | null]> }): ReactElement {
  return (
    <dl className="facts">
      {facts.map(
        ([name, value]) =>
          value !== null && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
