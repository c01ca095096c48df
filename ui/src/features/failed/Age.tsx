import type { ReactElement } from "react";
import { age, moment } from "../../components/format";
import { useNow } from "../../components/time";

export function Age({ time }: { time: number }): ReactElement {
  return (
    <time className="muted" title={moment(time)}>
      {age(time, useNow())}
    </time>
  );
}
