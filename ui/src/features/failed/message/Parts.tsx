import { Copy, Maximize2 } from "lucide-react";
import { type ReactElement, type ReactNode, useState } from "react";
import type { Death, Field, PeekedMessage } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { Button, IconButton } from "../../../components/Button";
import { Dialog } from "../../../components/Dialog";
import { counted, moment } from "../../../components/format";
import { BodyEditor } from "../../../components/message/BodyEditor";
import { Facts, FieldList } from "../../../components/message/Facts";
import { Segmented } from "../../../components/Segmented";
import { copyText } from "../../../components/Toasts";
import { reasonText } from "../reasons";
import "./pane.css";

export type Part = { name: string; count?: number; content: ReactNode };

/** Someone who goes down a list comparing stack traces stays on that part. */
let lastChosen = "";

type Props = {
  parts: Array<Part | false>;
  /** With this, the parts can be enlarged to most of the window. */
  title?: string;
};

/** Shows one part of a message at a time. */
export function Parts({ parts, title }: Props): ReactElement {
  const [isLarge, setLarge] = useState(false);
  const [chosen, setChosen] = useState(lastChosen);
  const present = parts.filter((part) => part !== false);
  const shown = present.find(({ name }) => name === chosen) ?? (present[0] as Part);
  const tabs = (
    <Segmented
      label="Part of the message"
      value={shown.name}
      options={present.map(({ name, count }) => ({
        value: name,
        label: (
          <>
            {name} {count ? <small>{count}</small> : null}
          </>
        ),
      }))}
      onChange={(name) => {
        lastChosen = name;
        setChosen(name);
      }}
    />
  );
  const content = (
    <div className="page" key={shown.name}>
      {shown.content}
    </div>
  );
  return (
    <>
      <div className="part-tabs">
        {tabs}
        {title && <IconButton icon={Maximize2} label="Enlarge" onClick={() => setLarge(true)} />}
      </div>
      {content}
      {title && isLarge && (
        <Dialog broad title={title} onClose={() => setLarge(false)}>
          <div className="part-tabs">{tabs}</div>
          {content}
          <footer>
            <Button onClick={() => setLarge(false)}>Close</Button>
          </footer>
        </Dialog>
      )}
    </>
  );
}

export function tracePart({ stack_trace }: Pick<PeekedMessage, "stack_trace">): Part | false {
  return !!stack_trace && { name: "Trace", content: <Trace text={stack_trace} /> };
}

function Trace({ text }: { text: string }): ReactElement {
  const data = text.replaceAll("\r\n", "\n").trimEnd();
  return (
    <>
      <div className="part-tools">
        <span className="muted grow">Stack trace, {counted(data.split("\n").length, "line")}</span>
        <IconButton
          icon={Copy}
          label="Copy the stack trace"
          onClick={() => copyText(text, "the stack trace")}
        />
      </div>
      <BodyEditor
        readOnly
        columns
        label="Stack trace"
        body={{ encoding: "text", data }}
        contentType={undefined}
      />
    </>
  );
}

type FieldsProps = { headers: Field[]; properties: Field[]; cleaned?: string[] };

export function Fields({ headers, properties, cleaned = [] }: FieldsProps): ReactElement {
  const isCleaned = ({ name }: Field): boolean => cleaned.includes(name);
  const remark = (field: Field): ReactNode => isCleaned(field) && <small>Left out of a resubmit</small>;
  const leftOut = headers.filter(isCleaned);
  return (
    <div className="message-details">
      <FieldList typed title="Headers" fields={headers.filter((field) => !isCleaned(field))} />
      <FieldList title="Properties" fields={properties} remark={remark} />
      {leftOut.length > 0 && <FieldList typed title="Headers that a resubmit leaves out" fields={leftOut} />}
    </div>
  );
}

export function Deaths({ deaths }: { deaths: Death[] }): ReactNode {
  return (
    deaths.length > 0 && (
      <section aria-label="Deaths">
        <h3>Dead-lettered by the broker</h3>
        {deaths.map((death) => (
          <div className="death" key={JSON.stringify(death)}>
            <p className="row">
              {reasonText(death.reason)}
              {death.count !== null && <Badge>{counted(death.count, "time")}</Badge>}
            </p>
            <Facts
              facts={[
                ["Queue", death.queue],
                ["Exchange", death.exchange === "" ? "The default exchange" : death.exchange],
                ["Routing keys", death.routing_keys.join(", ")],
                ["First at", moment(death.time)],
              ]}
            />
          </div>
        ))}
      </section>
    )
  );
}
