import type { ReactElement } from "react";
import { age, moment } from "../../components/format";
import { useNow } from "../../components/time";

export function When({ time }: { time: number }): ReactElement {
  return <time title={moment(time)}>{age(time, useNow())}</time>;
}
