import { ChevronRight, Columns3, RotateCcw } from "lucide-react";
import type { ReactElement } from "react";
import type { TransportRow } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Badge } from "../../../components/Badge";
import { Button, IconButton } from "../../../components/Button";
import { type ControlProps, Field, Input, type Notes, Select, Switch } from "../../../components/Field";
import { ErrorNotice } from "../../../components/Notice";
import { Needing } from "../../../components/rights";
import { Contest } from "../drafts/Contest";
import { useEditor } from "../editor";
import { useNotes } from "../inspector/lookup";
import { Section } from "../inspector/Section";
import { useSelected } from "../selection";
import { compareTransport } from "./Comparison";
import { Presets } from "./Presets";
import { type Cell, inherited, ownValue, SECTIONS, spoken, useProperty } from "./property";
import { showScope, useScope } from "./scope";
import "./transport.css";

/** The engine describes every property, so a new one needs no code here. */
export function TransportForm({ topic }: { topic: string }): ReactElement {
  const { solution, revision } = useEditor().design;
  const { data, error } = useReading(
    "design.transport",
    { solution: solution.id, topic },
    { version: revision, keep: true },
  );
  const group = useScope(solution, topic);
  const sought = useSelected(solution).key;
  const notes = useNotes({ kind: "topic", name: topic });

  const rows = (data?.rows ?? []).filter((row) => row.applies || row.key === sought);
  const fields = (some: TransportRow[]): ReactElement => (
    <div className="stack">
      {some.map((row) => (
        <Property key={`${row.key} ${group}`} cell={{ topic, group, row }} notes={notes(row.key)} />
      ))}
    </div>
  );

  const scope = (
    <Select
      needs={null}
      aria-label="Show transport for"
      value={group ?? ""}
      onChange={(name) => showScope(topic, name || null)}
    >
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
      <Needing value={group === null ? "design" : "design.edit"}>
        <div className="transport stack">
          {error && <ErrorNotice error={error} />}
          {group !== null && <p className="scope-note">What you set here holds only in {group}.</p>}
          {data && <Presets topic={topic} group={group} presets={data.presets} />}
          {fields(FIRST.flatMap((key) => rows.filter((row) => row.key === key)))}
          {SECTIONS.map(([section, title]) => {
            const members = rows.filter((row) => row.section === section && !FIRST.includes(row.key));
            const set = members.filter((row) => ownValue(solution, topic, group, row.key) !== "").length;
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
          <Button needs={null} icon={Columns3} onClick={() => compareTransport(topic)}>
            Compare groups side by side
          </Button>
        </div>
      </Needing>
    </Section>
  );
}

const FIRST = ["queue_type", "time_to_live"];

function Property({ cell, notes }: { cell: Cell; notes: Notes }): ReactElement {
  const { group, row } = cell;
  const draft = useProperty(cell);
  const fallback = inherited(cell);
  const effective = draft.value || fallback;
  const choose = (value: string): void => draft.commit(value === fallback ? "" : value);

  function control(ids: ControlProps): ReactElement {
    switch (row.input.kind) {
      case "switch":
        return <Switch {...ids} on={effective === "true"} onChange={(on) => choose(`${on}`)} />;
      case "choice":
        return (
          <Select {...ids} value={effective ?? ""} onChange={choose}>
            {row.input.choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </Select>
        );
      default:
        return <Input {...ids} {...draft.input} placeholder={spoken(row, fallback)} />;
    }
  }

  const help = (
    <>
      {row.help} {group === null ? "Default" : "Other groups"}: {spoken(row, fallback)}.
      {group === null &&
        row.overrides.map((override) => (
          <Badge key={override.group} tone="accent">
            {override.group}: {spoken(row, override.value)}
          </Badge>
        ))}
    </>
  );

  return (
    <div className="property">
      <Field inline label={row.label} anchor={row.key} help={help} {...(draft.dirty ? draft.verdict : notes)}>
        {(ids) => (
          <>
            {draft.saved !== "" && (
              <IconButton icon={RotateCcw} label={`Reset ${row.label}`} onClick={() => draft.commit("")} />
            )}
            {control(ids)}
          </>
        )}
      </Field>
      <Contest draft={draft} />
    </div>
  );
}
