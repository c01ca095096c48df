import type { Solution } from "../../../api/generated";
import { matcher } from "../desk";
import { KIND_NAMES } from "../icons";
import { elementId, elementsOf, type Named, objectsOf } from "../selection";

/** A line of the tree: a heading at level 1, an element at 2, a subtopic below. */
export type Row = {
  id: string;
  parent: string | null;
  level: number;
  kind: Named["kind"];
  label: string;
  /** What choosing it selects. A subtopic selects its topic. */
  element: Named | null;
  /** Undefined when nothing lies below it. */
  open: boolean | undefined;
  /** How many elements a heading has. */
  size?: number;
  /** A plain object that is to be deleted from the brokers. */
  marked?: boolean;
};

const KINDS: Array<Named["kind"]> = ["topic", "party", "condition", "test", "group"];
const PLAIN_KINDS = ["exchange", "queue", "policy"] as const;

/** The rows in sight. Headings start open and topics closed, and `flipped` holds those that are not so. */
export function rowsOf(solution: Solution, query: string, flipped: ReadonlySet<string>): Row[] {
  const searching = query.trim() !== "";
  const matches = matcher(query);
  const subtopics = new Map(
    solution.topics.map(({ name, subtopics }) => [
      name,
      subtopics.filter((path) => matches(`${name}.${path}`)),
    ]),
  );
  const below = ({ kind, name }: Named): string[] => (kind === "topic" ? (subtopics.get(name) ?? []) : []);
  const plain = {
    exchange: solution.plain.exchanges,
    queue: solution.plain.queues,
    policy: solution.plain.policies,
  };
  const marked = new Set(
    PLAIN_KINDS.flatMap((kind) =>
      plain[kind].filter((it) => it.remove).map(({ name }) => elementId({ kind, name })),
    ),
  );
  const found = [...elementsOf(solution), ...objectsOf(solution)].filter(
    (element) => matches(element.name) || below(element).length > 0,
  );
  // Bindings have no names to look for, and are listed at their ends.
  const plainKinds = PLAIN_KINDS.some((kind) => plain[kind].length > 0) ? PLAIN_KINDS : [];
  const own = solution.groups.length > 1 || solution.links.length > 0 ? [...KINDS, "link" as const] : KINDS;
  const kinds = solution.topics.length > 0 ? [...own, ...plainKinds] : [...plainKinds, ...own];

  const rows: Row[] = [];
  for (const kind of kinds) {
    const elements = found.filter((element) => element.kind === kind);
    if (searching && elements.length === 0) continue;
    const open = elements.length > 0 ? searching || !flipped.has(kind) : undefined;
    rows.push({
      id: kind,
      parent: null,
      level: 1,
      kind,
      label: KIND_NAMES[kind].many,
      element: null,
      open,
      size: elements.length,
    });
    for (const element of open ? elements : []) {
      const [id, paths] = [elementId(element), below(element)];
      const open = paths.length > 0 ? !matches(element.name) || flipped.has(id) : undefined;
      rows.push({
        id,
        parent: kind,
        level: 2,
        kind,
        label: element.name,
        element,
        open,
        marked: marked.has(id),
      });
      for (const path of open ? paths : []) {
        rows.push({ id: `${id}.${path}`, parent: id, level: 3, kind, label: path, element, open: undefined });
      }
    }
  }
  return rows;
}

/** The element of exactly that name, or else the first that a search finds. */
export function bestMatch(solution: Solution, query: string): Named | undefined {
  const wanted = query.trim().toLowerCase();
  if (wanted === "") return undefined;
  const elements = rowsOf(solution, query, new Set()).flatMap(({ element }) => element ?? []);
  return elements.find(({ name }) => name.toLowerCase() === wanted) ?? elements[0];
}
