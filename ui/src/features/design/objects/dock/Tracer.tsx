import { ArrowRight } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import type { Hop, Publication } from "../../../../api/generated";
import { Field, TextField } from "../../../../components/Field";
import { fullStop, sentence } from "../../../../components/format";
import { LongList } from "../../../../components/LongList";
import { Suggest } from "../../../../components/Suggest";
import { useEditor } from "../../editor";
import { ELEMENT_ICONS } from "../../icons";
import { changeMessage } from "../desk";
import type { Estate } from "../estate";
import { ArgumentRows } from "../forms/ArgumentRows";
import type { Trace } from "../trace";

/** The simulator of exchanges and queues. Nothing is sent. */
export function Tracer({
  estate: { graph },
  message,
  journey,
  error,
}: Trace & { estate: Estate }): ReactElement {
  const { design, select } = useEditor();
  const change = (part: Partial<Publication>): void =>
    changeMessage(design.solution.id, { ...message, ...part });
  const exchanges = useMemo(
    () =>
      graph.nodes
        .filter((it) => it.kind === "exchange" && it.standing !== "missing" && !it.internal)
        .map(({ name }) => name),
    [graph],
  );

  function line({ from, to, reason }: Hop): ReactElement {
    const Icon = ELEMENT_ICONS[to.kind];
    return (
      <button type="button" className="object-row hop" onClick={() => select(to)}>
        <span className="truncate">{("name" in from && from.name) || "(default)"}</span>
        <ArrowRight className="muted" role="img" aria-label="to" />
        <Icon className="muted" role="img" aria-label={to.kind} />
        <strong className="truncate">{"name" in to && to.name}</strong>
        <span className="muted">{reason}</span>
      </button>
    );
  }

  return (
    <div className="simulator">
      <div className="simulator-sample">
        <div className="field-pair">
          <Field label="Exchange">
            {(control) => (
              <Suggest
                {...control}
                placeholder="The default"
                value={message.exchange}
                suggestions={exchanges}
                onChange={(exchange) => change({ exchange })}
              />
            )}
          </Field>
          <TextField
            label="Routing key"
            className="input mono"
            value={message.routing_key}
            onChange={(routing_key) => change({ routing_key })}
          />
        </div>
        <ArgumentRows
          label="Header"
          rows={message.headers}
          known={[]}
          onChange={(headers) => change({ headers })}
        />
      </div>
      <div className="simulator-result">
        <header>
          <p className={error ? "routing-summary text-bad" : "routing-summary"} role="status">
            {error ? fullStop(sentence(error)) : journey && fullStop(journey.summary)}
          </p>
        </header>
        {journey && (
          <LongList label="Hops" items={journey.hops} rowHeight={30}>
            {line}
          </LongList>
        )}
      </div>
    </div>
  );
}
