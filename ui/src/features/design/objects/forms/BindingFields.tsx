import { type ReactElement, useMemo } from "react";
import type { Destination, PlainBinding } from "../../../../api/generated";
import { Field, Select, TextField } from "../../../../components/Field";
import { Suggest } from "../../../../components/Suggest";
import { useEditor } from "../../editor";
import { ArgumentRows } from "./ArgumentRows";
import { useDrawn, useObjectForm } from "./readings";

type Props = { binding: PlainBinding; onChange: (binding: PlainBinding) => void };

/** Asks for what the type of the source routes by. What is set already shows whatever the type. */
export function BindingFields({ binding, onChange }: Props): ReactElement {
  const { plain } = useEditor().design.solution;
  const { binding_keys, built_in_exchanges } = useObjectForm();
  const nodes = useDrawn().data?.nodes;
  const sources = useMemo(() => {
    const drawn = (nodes ?? []).filter((it) => it.kind === "exchange" && it.standing !== "missing");
    return new Map([...drawn.map((it) => [it.name, it.type] as const), ...built_in_exchanges]);
  }, [nodes, built_in_exchanges]);
  const destinations = binding.destination_type === "queue" ? plain.queues : plain.exchanges;
  const type = sources.get(binding.source);
  const set = (change: Partial<PlainBinding>): void => onChange({ ...binding, ...change });
  const hasKey = (type !== "fanout" && type !== "headers") || binding.routing_key !== "";
  const hasRows = type === "headers" || type?.startsWith("x-") || binding.arguments.length > 0;
  const match = type === "headers" ? binding_keys[0] : undefined;
  const others = binding.arguments.filter(({ key }) => key !== match?.key);
  const matching = binding.arguments.filter(({ key }) => key === match?.key);

  return (
    <>
      <Field label="From exchange" anchor="source" help={type && `A ${type} exchange.`}>
        {(control) => (
          <Suggest
            {...control}
            data-first={binding.source === "" || undefined}
            value={binding.source}
            suggestions={[...sources.keys()]}
            onChange={(source) => set({ source })}
          />
        )}
      </Field>
      <Field label={`To ${binding.destination_type}`} anchor="destination">
        {(control) => (
          <div className="binding-destination">
            <Select
              aria-label="Kind of destination"
              value={binding.destination_type}
              onChange={(kind) => set({ destination_type: kind as Destination })}
            >
              <option>queue</option>
              <option>exchange</option>
            </Select>
            <Suggest
              {...control}
              data-first={binding.destination === "" || undefined}
              value={binding.destination}
              suggestions={destinations.filter((it) => !it.remove).map((it) => it.name)}
              onChange={(destination) => set({ destination })}
            />
          </div>
        )}
      </Field>
      {hasKey && (
        <TextField
          label="Routing key"
          anchor="key"
          className="input mono"
          data-first
          help={type && KEY_HELP[type]}
          value={binding.routing_key}
          onChange={(routing_key) => set({ routing_key })}
        />
      )}
      {match && (
        <Field label={match.label} help="Whether all of the headers below must match, or any one.">
          {(control) => (
            <Select
              {...control}
              value={matching[0]?.value ?? ""}
              onChange={(value) =>
                set({ arguments: value ? [{ key: match.key, type: match.type, value }, ...others] : others })
              }
            >
              <option value="">not stated (all)</option>
              {match.choices.map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </Select>
          )}
        </Field>
      )}
      {hasRows && (
        <div data-key="arguments">
          <h3 className="arguments-title">{match ? "Headers" : "Arguments"}</h3>
          <ArgumentRows
            label={match ? "Header" : "Argument"}
            rows={others}
            known={[]}
            onChange={(rows) => set({ arguments: [...matching, ...rows] })}
          />
        </div>
      )}
    </>
  );
}

const KEY_HELP: Record<string, string> = {
  direct: "A message must have exactly this key.",
  topic: "Words between dots. * stands for one word, and # for any number.",
  fanout: "A fanout exchange ignores it.",
  headers: "A headers exchange ignores it.",
};
