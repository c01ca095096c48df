import { useHealth } from "../../../api/broker";
import type { Link, LinkRow } from "../../../api/generated";
import { type LinkSum, sumUp } from "../../../components/LinkBadge";
import { useEditor } from "../editor";

/** How a link is doing, as the broker that it leaves says. With `isRead` off, nothing is asked of that broker. */
export function useLinkState({ name, from }: Link, isRead = true): { rows: LinkRow[]; sum?: LinkSum } {
  const { id } = useEditor().design.solution;
  const { data, error } = useHealth(isRead ? { solution: id, group: from } : null);
  const trouble = error ?? data?.offline?.error;
  if (trouble)
    return { rows: [], sum: { state: "unknown", reason: trouble.message, waiting: null, rate: null } };
  const rows = data?.links.filter(({ link }) => link === name) ?? [];
  return { rows, sum: sumUp(rows) };
}
