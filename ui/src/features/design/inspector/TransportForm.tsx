import { ChevronRight, RotateCcw } from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import type { Edit, TransportRow } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Badge } from "../../../components/Badge";
import { IconButton } from "../../../components/Button";
import { type ControlProps, Field, Input, Select, Switch } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { ErrorNotice } from "../../../components/Notice";
import { useEditor } from "../editor";
import { useSelected } from "../selection";
import { useDraft } from "./draft";
import { Section } from "./Section";

/** The engine describes every property, so a new one needs no code here. */
export function TransportForm({ topic }: { topic: string }): ReactElement {
  const { solution, revision } = useEditor().design;
  const { data, error } = useReading(
    "design.transport",
    { solution: solution.id, topic },
    { version: revision, keep: true },
  );
  const [chosen, setChosen] = useState("");
  const group = solution.groups.find(({ name }) => name === chosen)?.name ?? null;
  const sought = useSelected(solution).key;

  const rows = (data?.rows ?? []).filter((row) => row.applies);
  const fields = (some: TransportRow[]): ReactElement => (
    <div className="stack">
      {some.map((row) => (
        <Property
          key={`${row.key} ${group}`}
          topic={topic}
          group={group}
          row={row}
          sought={row.key === sought}
        />
      ))}
    </div>
  );

  const scope = (
    <Select aria-label="Show transport for" value={group ?? ""} onChange={setChosen}>
      <option value="">All groups</option>
      {solution.groups.map(({ name }) => (
        <option key={name} value={name}>
          Only {name}
        </option>
      ))}
    </Select>
  );

  return (
    <Section title="Transport" action={scope}>
      <div className="transport stack">
        {error && <ErrorNotice error={error} />}
        {fields(FIRST.flatMap((key) => rows.filter((row) => row.key === key)))}
        {SECTIONS.map(([section, title]) => {
          const members = rows.filter((row) => row.section === section && !FIRST.includes(row.key));
          const set = members.filter((row) => ownValue(row, group) !== null).length;
          return (
            members.length > 0 && (
              <details key={section} className="disclosure">
                <summary>
                  <ChevronRight /> {title} {set > 0 && <Badge>{set} set</Badge>}
                </summary>
                {fields(members)}
              </details>
            )
          );
        })}
      </div>
    </Section>
  );
}

const FIRST = ["queue_type", "time_to_live"];

const SECTIONS: Array<[TransportRow["section"], string]> = [
  ["general", "General"],
  ["publish", "Publish"],
  ["receive", "Receive"],
  ["limits", "Limits"],
];

function ownValue(row: TransportRow, group: string | null): string | null {
  return group === null
    ? row.value
    : (row.overrides.find((override) => override.group === group)?.value ?? null);
}

type PropertyProps = { topic: string; group: string | null; row: TransportRow; sought: boolean };

function Property({ topic, group, row, sought }: PropertyProps): ReactElement {
  const { design, applyOrToast } = useEditor();
  const value = ownValue(row, group);
  const inherited = group === null ? row.default : (row.value ?? row.default);
  const fallback = `${group === null ? "Default" : "Other groups"}: ${spoken(row, inherited)}`;
  const toEdit = (text: string): Edit => ({
    type: "set_transport",
    topic,
    group,
    key: row.key,
    value: text || null,
  });
  const set = (text: string): void => applyOrToast(toEdit(text));
  const draft = useDraft(value ?? "", toEdit);
  const problem = design.diagnostics.find(
    ({ element, key }) => key === row.key && element.kind === "topic" && element.name === topic,
  );
  const notes = problem && { [problem.severity]: sentence(problem) };

  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!sought) return;
    place.current?.closest("details")?.setAttribute("open", "");
    place.current?.querySelector<HTMLElement>("[id][aria-describedby]")?.focus();
  }, [sought]);

  function control(ids: ControlProps): ReactElement {
    switch (row.input.kind) {
      case "switch":
        return <Switch {...ids} on={(value ?? inherited) === "true"} onChange={(on) => set(`${on}`)} />;
      case "choice":
        return (
          <Select {...ids} value={value ?? inherited ?? ""} onChange={set}>
            {row.input.choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </Select>
        );
      default:
        return <Input {...ids} {...draft.input} placeholder={spoken(row, inherited)} />;
    }
  }

  const help = (
    <>
      {row.help} {fallback}.
      {group === null &&
        row.overrides.map((override) => (
          <Badge key={override.group} tone="accent">
            {override.group}: {spoken(row, override.value)}
          </Badge>
        ))}
    </>
  );

  return (
    <div className="property" ref={place}>
      <Field
        inline
        label={row.label}
        help={help}
        {...(draft.verdict.error || draft.verdict.warning ? draft.verdict : notes)}
      >
        {(ids) => (
          <>
            {value !== null && (
              <IconButton icon={RotateCcw} label={`Reset ${row.label}`} onClick={() => set("")} />
            )}
            {control(ids)}
          </>
        )}
      </Field>
    </div>
  );
}

function spoken({ input }: TransportRow, value: string | null): string {
  if (input.kind === "switch") return value === "true" ? "on" : "off";
  return value ?? "no limit";
}
