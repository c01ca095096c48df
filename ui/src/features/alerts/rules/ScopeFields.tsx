import { type ReactElement, useMemo } from "react";
import { useQueues } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Diagnostic, Solution, Source } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Field, Select } from "../../../components/Field";
import { Suggest } from "../../../components/Suggest";
import { notesOf } from "../editing";
import type { Draft } from "./draft";

type Props = {
  target: Target;
  solution: Solution;
  draft: Draft;
  problems: Diagnostic[];
  onChange: (change: Partial<Draft>) => void;
};

/** Which queues, exchanges or nodes a rule watches. */
export function ScopeFields({ target, solution, draft, problems, onChange }: Props): ReactElement | null {
  const { source, entity } = draft;
  const names = useNames(target, entity === null ? null : source);
  if (source === "broker") return null;

  function narrowing(
    key: "topic" | "party",
    label: string,
    all: Array<{ name: string }>,
  ): ReactElement | false {
    const chosen = draft[key];
    // A rule from a file may name one that is not there.
    const choices = [...new Set([...all.map(({ name }) => name), ...(chosen === null ? [] : [chosen])])];
    return (
      choices.length > 0 && (
        <Field label={label} {...notesOf(problems, key)}>
          {(control) => (
            <Select {...control} value={chosen ?? ""} onChange={(name) => onChange({ [key]: name || null })}>
              <option value="">Any</option>
              {choices.map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </Select>
          )}
        </Field>
      )
    );
  }

  return (
    <div className="alerts-fields thirds">
      <Field label="Which">
        {(control) => (
          <Select
            {...control}
            value={entity === null ? "any" : "one"}
            onChange={(which) => onChange({ entity: which === "any" ? null : "", topic: null, party: null })}
          >
            <option value="any">Any {source}</option>
            <option value="one">One, by name</option>
          </Select>
        )}
      </Field>
      {entity === null && source !== "node" && narrowing("topic", "Topic", solution.topics)}
      {entity === null && source === "queue" && narrowing("party", "Party", solution.parties)}
      {entity !== null && (
        <div className="alerts-rest">
          <Field label="Name on the broker" {...(entity === "" ? {} : notesOf(problems, "entity"))}>
            {(control) => (
              <Suggest
                {...control}
                placeholder={source === "exchange" ? "The default exchange" : undefined}
                value={entity}
                suggestions={names}
                onChange={(name) => onChange({ entity: name })}
              />
            )}
          </Field>
        </div>
      )}
    </div>
  );
}

function useNames(target: Target, source: Source | null): string[] {
  const queues = useQueues(source === "queue" ? target : null).data?.queues;
  const exchanges = useReading("exchanges.list", source === "exchange" ? target : null).data?.exchanges;
  const nodes = useReading("monitor.overview", source === "node" ? target : null).data?.nodes;
  const rows: Array<{ name: string }> | undefined = queues ?? exchanges ?? nodes;
  return useMemo(() => rows?.map(({ name }) => name).filter(Boolean) ?? [], [rows]);
}
