import { ListChecks, Save } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { Field, Select } from "../../../components/Field";
import { fullStop, sentence } from "../../../components/format";
import { useSettledValue } from "../../../components/time";
import { useEditor } from "../editor";
import { named } from "../inspector/lookup";
import { useHighlights } from "./highlight";
import { Routes } from "./Routes";
import { Addressing, Contents } from "./SampleFields";
import { useBench } from "./sample";
import { TestDialog } from "./TestDialog";
import "./simulator.css";

/** Who would get a sample message, and why. Nothing is sent. */
export function Simulator(): ReactElement {
  const { solution, revision } = useEditor().design;
  const { id } = solution;
  const { sample, group, test, change } = useBench();
  const [saving, setSaving] = useState<"new" | "update">();
  const request = useSettledValue({ solution: id, group: group ?? undefined, sample });
  const { topic } = request.sample;
  const { data, error, outdated } = useReading("route.simulate", topic.trim() === "" ? null : request, {
    version: revision,
    keep: true,
  });
  const routing = error ? undefined : data;
  const loaded = test && named(solution.tests, test.name) ? test : null;

  useEffect(() => {
    if (!outdated) useHighlights.setState({ [id]: routing ? { topic, routing } : null });
  }, [id, topic, routing, outdated]);
  useEffect(() => () => useHighlights.setState({ [id]: null }), [id]);

  useCommands([
    {
      section: "Routing",
      needs: "design",
      title: "Save the sample as a routing test…",
      icon: ListChecks,
      disabled: !routing,
      run: () => setSaving("new"),
    },
  ]);

  return (
    <div className="simulator">
      <section className="simulator-sample" aria-label="Sample message">
        <Addressing>
          <Field label="Group">
            {(control) => (
              <Select {...control} value={group ?? ""} onChange={(name) => change({ group: name || null })}>
                <option value="">Any</option>
                {solution.groups.map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            )}
          </Field>
        </Addressing>
        <Contents />
      </section>
      <section className="simulator-result" aria-label="Routing">
        <header>
          <div className="routing-summary" role="status">
            {routing && <strong>{fullStop(routing.summary)}</strong>}
            {routing?.warning && <p className="text-warning">{fullStop(routing.warning)}</p>}
            {error && <p className="text-bad">{sentence(error)}</p>}
            {topic.trim() === "" && (
              <p className="muted">Choose a topic to see who would get a message. Nothing is sent.</p>
            )}
          </div>
          {loaded && (
            <Button
              className="button plain small"
              needs="design"
              icon={Save}
              title={loaded.name}
              disabled={!routing}
              onClick={() => setSaving("update")}
            >
              Update test…
            </Button>
          )}
          <Button
            className="button plain small"
            needs="design"
            icon={ListChecks}
            disabled={!routing}
            onClick={() => setSaving("new")}
          >
            Save as test…
          </Button>
        </header>
        {routing && <Routes routing={routing} />}
      </section>
      {saving && (
        <TestDialog
          loaded={saving === "update" ? loaded : null}
          receivers={routing?.receivers ?? []}
          onClose={() => setSaving(undefined)}
        />
      )}
    </div>
  );
}
