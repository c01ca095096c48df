import { Check, CheckCheck } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { Activation, Alerts } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { count, counted } from "../../../components/format";
import { NO_ROWS, pick, type RowSelection } from "../../../components/grid/selection";
import { LongList } from "../../../components/LongList";
import { acknowledge } from "./attending";
import { FiringRow } from "./FiringRow";
import { SnoozeMenu } from "./SnoozeMenu";

type Props = {
  target: Target;
  alerts: Alerts;
  /** Those that the search finds. */
  shown: Activation[];
  onOpen: (alert: Activation) => void;
};

export function FiringList({ target, alerts, shown, onOpen }: Props): ReactElement {
  const [selection, setSelection] = useState<RowSelection<number>>(NO_ROWS);
  const order = shown.map(({ id }) => id);
  const chosen = shown.filter(({ id }) => selection.keys.has(id));
  const isAllChosen = chosen.length === shown.length;
  const isNarrowed = shown.length < alerts.firing.length;
  const isCut = alerts.firing.length < alerts.firing_count;

  // Only "all" reaches beyond what is listed.
  const named = chosen.length > 0 ? chosen : isNarrowed ? shown : undefined;
  const isDue = (named ?? shown).some((it) => it.acknowledged_at === null) || (!named && isCut);
  const title =
    chosen.length > 0 ? "Acknowledge selected" : isNarrowed ? "Acknowledge these" : "Acknowledge all";
  async function acknowledgeThem(): Promise<void> {
    await acknowledge(
      target,
      named?.map(({ id }) => id),
    );
    setSelection(NO_ROWS);
  }
  useCommands([
    {
      section: "Alerts",
      needs: "alerts.acknowledge",
      title,
      icon: CheckCheck,
      disabled: !isDue,
      run: acknowledgeThem,
    },
  ]);

  return (
    <>
      <div className="alerts-bar">
        <input
          type="checkbox"
          aria-label="Select all firing"
          checked={isAllChosen}
          onChange={() => setSelection(isAllChosen ? NO_ROWS : { ...selection, keys: new Set(order) })}
        />
        <h2 aria-live="polite">
          {chosen.length > 0
            ? `${count(chosen.length)} selected`
            : `${isNarrowed ? `${count(shown.length)} of ` : ""}${count(alerts.firing_count)} firing`}
        </h2>
        <span className="grow muted truncate">
          {alerts.unattended > 0 ? `${count(alerts.unattended)} unattended` : "All are attended to"}
          {isCut && `. The worst ${count(alerts.firing.length)} are listed`}
        </span>
        <Button
          icon={chosen.length > 0 ? Check : CheckCheck}
          needs="alerts.acknowledge"
          disabled={!isDue}
          onClick={acknowledgeThem}
        >
          {title}
        </Button>
        {chosen.length > 0 && (
          <SnoozeMenu
            target={target}
            reaches={[
              {
                label: counted(chosen.length, "selected alert"),
                all: chosen.map(({ rule, entity }) => ({ rule, entity })),
              },
            ]}
          />
        )}
      </div>
      <LongList label="Firing alerts" items={shown} rowHeight={76}>
        {(alert) => (
          // The key closes an open menu when another alert takes the row's place.
          <FiringRow
            key={alert.id}
            {...{ target, alert, onOpen }}
            selected={selection.keys.has(alert.id)}
            onPick={(gesture) => setSelection(pick(selection, order, alert.id, gesture))}
          />
        )}
      </LongList>
    </>
  );
}
