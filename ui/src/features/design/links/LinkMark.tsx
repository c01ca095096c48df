import type { ReactElement } from "react";
import type { Link } from "../../../api/generated";
import { count } from "../../../components/format";
import { LINK_STATES, type LinkSum } from "../../../components/LinkBadge";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";

export function carries({ topics }: Link, root: string): boolean {
  return topics.some((pattern) => pattern.split(".")[0] === root);
}

/** The links that take a root topic to or from the current group. */
export function useLinksOf(topic: string | null): Link[] {
  const { design, group } = useEditor();
  const touches = ({ from, to }: Link): boolean => from === group || to === group;
  return topic === null ? [] : design.solution.links.filter((link) => touches(link) && carries(link, topic));
}

type Props = { links: Link[]; sum: LinkSum | undefined; brief: boolean; tabIndex: number };

/** On a topic's card. */
export function LinkMark({ links, sum, brief, tabIndex }: Props): ReactElement | undefined {
  const { group, select } = useEditor();
  const [first] = links;
  if (!first) return undefined;
  const way = ({ from, to }: Link): string => (from === group ? `to ${to}` : `from ${from}`);
  const state = sum && `${sum.reason}${sum.waiting ? `. ${count(sum.waiting)} waiting` : ""}`;
  const about = [...links.slice(0, 5).map((link) => `${link.name}, ${way(link)}`), state]
    .filter(Boolean)
    .join(". ");
  const isBad = sum !== undefined && LINK_STATES[sum.state].tone === "bad";
  const Icon = ELEMENT_ICONS.link;
  return (
    <button
      type="button"
      className={`badge lead card-link ${isBad ? "card-pressure tone-bad" : "card-rate tone-neutral"}`}
      aria-label={about}
      title={about}
      tabIndex={tabIndex}
      onClick={() => select({ kind: "link", name: first.name })}
    >
      <Icon />
      {!brief && (
        <span className="truncate">{links.length > 1 ? `${count(links.length)} links` : way(first)}</span>
      )}
    </button>
  );
}
