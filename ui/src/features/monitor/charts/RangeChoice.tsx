import type { ReactElement } from "react";
import { Select } from "../../../components/Field";
import { useHabits } from "../desk";

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const RANGES: Array<[number, string]> = [
  [5 * MINUTE, "5 minutes"],
  [15 * MINUTE, "15 minutes"],
  [HOUR, "hour"],
  [6 * HOUR, "6 hours"],
  [DAY, "24 hours"],
  [7 * DAY, "7 days"],
  [30 * DAY, "30 days"],
  [90 * DAY, "90 days"],
];

export function RangeChoice(): ReactElement {
  const chosen = useHabits((habits) => habits.seconds);
  return (
    <Select
      aria-label="Range of the charts"
      value={chosen}
      onChange={(it) => useHabits.setState({ seconds: Number(it) })}
    >
      {RANGES.map(([seconds, words]) => (
        <option key={seconds} value={seconds}>
          Last {words}
        </option>
      ))}
    </Select>
  );
}
