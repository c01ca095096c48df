import type { ReactElement } from "react";
import { Button } from "./Button";
import { count } from "./format";

type Props = { hidden: number; step: number; onMore: () => void };

/** Ends a list that was cut short, and says how much is left. */
export function ShowMore({ hidden, step, onMore }: Props): ReactElement {
  return (
    <Button needs={null} tone="quiet" onClick={onMore}>
      Show {hidden > step ? `${step} of ${count(hidden)}` : hidden} more
    </Button>
  );
}
