import {
  createContext,
  type ReactElement,
  type ReactNode,
  useCallback,
  useContext,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { call, type Target } from "../../../api/client";
import type { QueueRow } from "../../../api/generated";
import type { Values } from "../../../components/chart/lines";
import { Sparkline } from "../../../components/chart/Sparkline";

const NONE: ReadonlyMap<string, Values> = new Map();
const Depths = createContext(NONE);
const REST_MS = 120;

export type OnView = (start: number, end: number) => void;

type Props = { target: Target; rows: QueueRow[]; children: (onView: OnView) => ReactNode };

/** Reads the trends of the rows that a grid has rendered: when it comes to rest, and when the rows are new. */
export function Trends({ target, rows, children }: Props): ReactElement {
  const [depths, setDepths] = useState(NONE);
  const timer = useRef<number>(undefined);
  const asked = useRef(0);
  useEffect(() => () => clearTimeout(timer.current), []);

  // A grid tells its view again whenever this function is a new one.
  const onView = useCallback<OnView>(
    (start, end) => {
      clearTimeout(timer.current);
      timer.current = setTimeout(async () => {
        const turn = ++asked.current;
        const queues = rows.slice(start, end).map(({ name }) => name);
        // The list's own reading shows the error, and the old lines are as old as its numbers.
        const answer = await call("queues.trends", { ...target, queues }).catch(() => null);
        if (answer && turn === asked.current)
          setDepths(new Map(queues.map((name, at) => [name, answer.depths[at] ?? []])));
      }, REST_MS);
    },
    [target, rows],
  );
  const grid = useMemo(() => children(onView), [children, onView]);
  return <Depths value={depths}>{grid}</Depths>;
}

export function Trend({ queue }: { queue: string }): ReactElement | undefined {
  const values = useContext(Depths).get(queue);
  return values && <Sparkline values={values} />;
}
