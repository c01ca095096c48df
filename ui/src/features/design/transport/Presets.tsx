import { Check } from "lucide-react";
import { type ReactElement, useId, useState } from "react";
import type { Preset, PresetRow } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { useEditor } from "../editor";

type Props = { topic: string; group: string | null; presets: PresetRow[] };

/** A preset overwrites several properties, so it says which before it is applied. */
export function Presets({ topic, group, presets }: Props): ReactElement {
  const { applyOrToast } = useEditor();
  const id = useId();
  const [opened, setOpened] = useState<Preset>();
  const shown = presets.find(({ preset }) => preset === opened);
  // The engine says which is in effect for the topic as a whole.
  const isActive = (row: PresetRow): boolean => row.active && group === null;

  return (
    <fieldset className="presets" aria-label="Presets">
      <div className="row">
        <span className="grow">Presets</span>
        {presets.map((row) => (
          <Button
            key={row.preset}
            className="button plain small"
            icon={isActive(row) ? Check : undefined}
            title={isActive(row) ? "In effect" : row.help}
            aria-expanded={row === shown}
            aria-controls={id}
            onClick={() => setOpened(row === shown ? undefined : row.preset)}
          >
            {row.label}
          </Button>
        ))}
      </div>
      {shown && (
        <div className="preset" id={id} key={shown.preset} ref={bringIntoView}>
          <p>{shown.help}</p>
          <dl className="settings">
            {shown.settings.map(({ key, label, value }) => (
              <div key={key}>
                <dt>{label}</dt>
                <dd className="mono">{SWITCHES[value] ?? value}</dd>
              </div>
            ))}
          </dl>
          <Button
            tone="primary"
            aria-disabled={isActive(shown)}
            onClick={() => applyOrToast({ type: "apply_preset", topic, group, preset: shown.preset })}
          >
            {isActive(shown)
              ? `${shown.label} is in effect`
              : `Apply ${shown.label}${group ? ` in ${group}` : ""}`}
          </Button>
        </div>
      )}
    </fieldset>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

const SWITCHES: Record<string, string> = { true: "on", false: "off" };
