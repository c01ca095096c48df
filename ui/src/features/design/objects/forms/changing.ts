import type {
  Edit,
  Element,
  Plain,
  PlainExchange,
  PlainPolicy,
  PlainQueue,
  Solution,
} from "../../../../api/generated";
import { toastError } from "../../../../components/Toasts";
import { newest } from "../../drafts/held";
import { useEditor } from "../../editor";
import { named } from "../../inspector/lookup";

type Objects = { exchange: PlainExchange; queue: PlainQueue; policy: PlainPolicy };

/** An edit replaces a whole object, so each is made from the newest one, or it would undo the edit before it. */
export type Changing<T> = {
  element: Element;
  read: (solution: Solution) => T;
  toEdit: (change: Partial<T>) => Edit;
  /** Saves at once, for a switch or a list. */
  set: (change: Partial<T>) => void;
};

export function useChanging<K extends keyof Objects>(kind: K, shown: Objects[K]): Changing<Objects[K]> {
  const { design, apply } = useEditor();
  const read = ({ plain }: Solution): Objects[K] => named(LISTS[kind](plain), shown.name) ?? shown;
  const toEdit = (change: Partial<Objects[K]>): Edit =>
    EDITS[kind]({ ...read(newest(design).solution), ...change });
  return {
    element: { kind, name: shown.name },
    read,
    toEdit,
    set: (change) => void apply(() => toEdit(change)).catch(toastError),
  };
}

const LISTS: { [K in keyof Objects]: (plain: Plain) => Array<Objects[K]> } = {
  exchange: (plain) => plain.exchanges,
  queue: (plain) => plain.queues,
  policy: (plain) => plain.policies,
};

const EDITS: { [K in keyof Objects]: (object: Objects[K]) => Edit } = {
  exchange: (exchange) => ({ type: "set_exchange", exchange }),
  queue: (queue) => ({ type: "set_queue", queue }),
  policy: (policy) => ({ type: "set_policy", policy }),
};
