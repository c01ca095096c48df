import { Columns3 } from "lucide-react";
import { type ReactElement, useState } from "react";
import { create } from "zustand";
import type { Preset, TransportRow } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { Dialog } from "../../../components/Dialog";
import { FieldNotes, Input, Select } from "../../../components/Field";
import { sentence } from "../../../components/format";
import { ErrorNotice } from "../../../components/Notice";
import { Segmented } from "../../../components/Segmented";
import { Contest } from "../drafts/Contest";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import { named } from "../inspector/lookup";
import { type Cell, inherited, SECTIONS, spoken, useProperty } from "./property";
import "./transport.css";

const useCompared = create<{ topic: string | null }>(() => ({ topic: null }));

export function compareTransport(topic: string | null): void {
  useCompared.setState({ topic });
}

/** Rendered once, and opened by `compareTransport`. */
export function Comparison(): ReactElement | undefined {
  const { topics } = useEditor().design.solution;
  const topic = named(topics, useCompared().topic ?? "");
  useCommands([
    {
      section: "Design",
      title: "Compare transport across groups…",
      icon: Columns3,
      disabled: topics.length === 0,
      ask: () => ({
        prompt: "Which topic?",
        choices: topics.map(({ name }) => ({
          section: "Topics",
          title: name,
          icon: ELEMENT_ICONS.topic,
          run: () => compareTransport(name),
        })),
      }),
    },
  ]);
  return topic && <Table topic={topic.name} />;
}

const MOST_COLUMNS = 8;

function Table({ topic }: { topic: string }): ReactElement {
  const { design, applyOrToast } = useEditor();
  const { solution, revision } = design;
  const { data, error } = useReading(
    "design.transport",
    { solution: solution.id, topic },
    { version: revision, keep: true },
  );
  const [show, setShow] = useState<"all" | "set">("all");
  const [filter, setFilter] = useState("");
  const close = (): void => compareTransport(null);

  const groups = solution.groups.map(({ name }) => name);
  const matching = groups.filter((name) => name.toLowerCase().includes(filter.trim().toLowerCase()));
  const columns = [null, ...matching.slice(0, MOST_COLUMNS)];
  const rows = (data?.rows ?? []).filter(
    (row) => show === "all" || row.value !== null || row.overrides.length > 0,
  );
  const problems = design.diagnostics.filter(
    ({ element }) => element.kind === "topic" && element.name === topic,
  );

  function line(row: TransportRow): ReactElement {
    const problem = problems.find(({ key }) => key === row.key);
    return (
      <tr key={row.key}>
        <th scope="row">
          {row.label} {!row.applies && <span className="muted">· no effect now</span>}
          <FieldNotes help={row.help} {...(problem && { [problem.severity]: sentence(problem) })} />
        </th>
        <td className="muted">{spoken(row, row.default)}</td>
        {columns.map((group) => (
          <Value key={group ?? ""} topic={topic} group={group} row={row} />
        ))}
      </tr>
    );
  }

  return (
    <Dialog
      broad
      title={`Transport of ${topic}`}
      description="A group follows All groups, except where it has a value of its own. Each change is saved at once."
      onClose={close}
    >
      <div className="dialog-body">
        <div className="row">
          <Segmented
            label="Properties to show"
            value={show}
            options={[
              { value: "all", label: "Every property" },
              { value: "set", label: "Only those set" },
            ]}
            onChange={setShow}
          />
          <span className="grow" />
          {groups.length > MOST_COLUMNS && (
            <>
              <span className="muted">
                {columns.length - 1} of {groups.length} groups
              </span>
              <span>
                <Input
                  aria-label="Filter groups"
                  placeholder="Filter groups"
                  value={filter}
                  onChange={setFilter}
                />
              </span>
            </>
          )}
        </div>
        {error && <ErrorNotice error={error} />}
        <div className="comparison">
          <table>
            <thead>
              <tr>
                <th scope="col">Property</th>
                <th scope="col">Default</th>
                {columns.map((group) => (
                  <th scope="col" key={group ?? ""}>
                    {group ?? "All groups"}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              <tr>
                <th scope="row">
                  Preset
                  <FieldNotes help="Sets several properties at once." />
                </th>
                <td />
                {columns.map((group) => (
                  <td key={group ?? ""}>
                    <Select
                      aria-label={`Preset in ${group ?? "all groups"}`}
                      value=""
                      needs={group === null ? "design" : "design.edit"}
                      onChange={(preset) =>
                        applyOrToast({ type: "apply_preset", topic, group, preset: preset as Preset })
                      }
                    >
                      <option value="">Apply…</option>
                      {data?.presets.map(({ preset, label, help }) => (
                        <option key={preset} value={preset} title={help}>
                          {label}
                        </option>
                      ))}
                    </Select>
                  </td>
                ))}
              </tr>
            </tbody>
            {SECTIONS.filter(([section]) => rows.some((row) => row.section === section)).map(
              ([section, title]) => (
                <tbody key={section}>
                  <tr>
                    <th scope="rowgroup" colSpan={columns.length + 2}>
                      <span>{title}</span>
                    </th>
                  </tr>
                  {rows.filter((row) => row.section === section).map(line)}
                </tbody>
              ),
            )}
          </table>
        </div>
      </div>
      <footer>
        <Button onClick={close}>Done</Button>
      </footer>
    </Dialog>
  );
}

function Value(cell: Cell): ReactElement {
  const { group, row } = cell;
  const draft = useProperty(cell);
  const fallback = spoken(row, inherited(cell));
  const labelled = {
    needs: group === null ? ("design" as const) : ("design.edit" as const),
    "aria-label": `${row.label} in ${group ?? "all groups"}`,
    "aria-invalid": Boolean(draft.verdict.error),
  };
  const choices =
    row.input.kind === "choice" ? row.input.choices : row.input.kind === "switch" && ["true", "false"];

  return (
    <td data-set={draft.value !== "" || undefined}>
      {choices ? (
        <Select {...labelled} value={draft.value} onChange={draft.commit}>
          <option value="">({fallback})</option>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {spoken(row, choice)}
            </option>
          ))}
        </Select>
      ) : (
        <Input {...labelled} {...draft.input} placeholder={`(${fallback})`} />
      )}
      <FieldNotes error={draft.verdict.error} />
      <Contest draft={draft} />
    </td>
  );
}
