import { Copy, X } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Arrival, Body } from "../../api/generated";
import { Badge } from "../../components/Badge";
import { IconButton } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { bytes, millis, moment, UNKNOWN } from "../../components/format";
import { BodyEditor } from "../../components/message/BodyEditor";
import { Facts, FieldList } from "../../components/message/Facts";
import { Notice } from "../../components/Notice";
import { Segmented } from "../../components/Segmented";
import { copyText } from "../../components/Toasts";
import { Marks } from "./Arrivals";

type Props = { party: string; arrival: Arrival; onClose: () => void };

export function ArrivalPane({ party, arrival, onClose }: Props): ReactElement {
  const { topic, body, size, properties } = arrival;
  const [tab, setTab] = useState<"body" | "fields">("body");
  const shown = sizeOf(body);
  useCommands([{ section: "Test", title: "Close the message", icon: X, keys: ["escape"], run: onClose }]);

  return (
    <aside className="message" aria-label="Message">
      <header className="message-header">
        <h2 className="truncate" title={topic}>
          {topic}
        </h2>
        <Marks arrival={arrival} />
        <span className="grow" />
        <IconButton icon={X} label="Close the message" onClick={onClose} />
      </header>
      <div className="message-origin">
        <Facts
          facts={[
            ["From", arrival.sender ?? UNKNOWN],
            ["To", party],
            ["Arrived at", moment(arrival.at)],
            ["Latency", millis(arrival.latency)],
            ["Size", bytes(size)],
          ]}
        />
      </div>
      <div className="message-tabs">
        <Segmented
          label="Part of the message"
          value={tab}
          options={[
            { value: "body", label: "Body" },
            { value: "fields", label: "Properties and headers" },
          ]}
          onChange={setTab}
        />
        <span className="grow" />
        {tab === "body" && body.encoding === "base64" && <Badge title="The body is not text">Base64</Badge>}
        {tab === "body" && (
          <IconButton icon={Copy} label="Copy the body" onClick={() => copyText(body.data, "the body")} />
        )}
      </div>
      {tab === "body" ? (
        <>
          <BodyEditor
            key={arrival.number}
            readOnly
            body={body}
            contentType={properties.find(({ name }) => name === "content_type")?.value}
          />
          {shown < size && <Notice tone="neutral" title={`The first ${bytes(shown)} of ${bytes(size)}`} />}
        </>
      ) : (
        <div className="message-details">
          <FieldList title="Properties" fields={properties} />
          <FieldList title="Headers" fields={arrival.headers} typed />
        </div>
      )}
    </aside>
  );
}

function sizeOf({ encoding, data }: Body): number {
  return encoding === "base64" ? atob(data).length : new TextEncoder().encode(data).length;
}
