import { CircleAlert, Plus, TriangleAlert } from "lucide-react";
import { type CSSProperties, type ReactElement, type ReactNode, useMemo } from "react";
import type { Link } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { count, rate } from "../../../components/format";
import { LINK_STATES, LinkBadge } from "../../../components/LinkBadge";
import { EmptyState } from "../../../components/State";
import { matcher, useDesk } from "../desk";
import { curve, curvePath, headPath, type Rect } from "../diagram/geometry";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import { named } from "../inspector/lookup";
import { elementId, type Named, useSelected } from "../selection";
import { useRouting } from "../simulator/highlight";
import { type Layout, layOut } from "./layout";
import { useLinkState } from "./state";
import "./links.css";

/** Brokers that are read for the sake of this picture alone. Any other is read while its link is selected. */
const MOST_READ = 12;

/** The groups that links join, and how each link is doing. */
export function Network({ onAdd }: { onAdd: () => void }): ReactElement {
  const { design, group } = useEditor();
  const { links } = design.solution;
  const layout = useMemo(() => layOut(links), [links]);
  const sources = [...new Set(links.map(({ from }) => from))];
  const read = new Set([group, ...sources.slice(0, MOST_READ)]);

  if (links.length === 0) {
    const add = (
      <Button tone="primary" icon={Plus} onClick={onAdd}>
        Add the first link
      </Button>
    );
    return (
      <div className="diagram">
        <EmptyState icon={ELEMENT_ICONS.link} tone="accent" title="Which broker feeds which?" actions={add}>
          A link forwards topics from one group's broker to another's. While that is down, they wait.
        </EmptyState>
      </div>
    );
  }
  return (
    <section className="network" aria-label="Diagram of the links">
      <div className="network-sheet" style={{ width: layout.width, height: layout.height }}>
        {links.map((link) => (
          <LinkBox key={link.name} link={link} layout={layout} isRead={read.has(link.from)} />
        ))}
        {[...layout.groups].map(([name, box]) => (
          <GroupBox key={name} name={name} box={box} />
        ))}
      </div>
    </section>
  );
}

function GroupBox({ name, box }: { name: string; box: Rect }): ReactElement {
  const { groups, parties } = useEditor().design.solution;
  const settings = named(groups, name)?.settings;
  const [first, ...others] = settings?.servers ?? [];
  const place = settings?.local ? "This computer" : (first?.host ?? "No servers");
  const here = parties.filter((it) => it.groups.length === 0 || it.groups.includes(name));
  const names = here.map((party) => party.name).join(", ");
  return (
    <Box element={{ kind: "group", name }} box={box}>
      <p className="truncate">
        {place}
        {others.length > 0 && ` +${others.length}`}
      </p>
      <p className="truncate" title={names}>
        {names || "No parties"}
      </p>
    </Box>
  );
}

function LinkBox({ link, layout, isRead }: { link: Link; layout: Layout; isRead: boolean }): ReactNode {
  const { solution } = useEditor().design;
  const element: Named = { kind: "link", name: link.name };
  const isChosen = elementId(useSelected(solution).element) === elementId(element);
  const { sum } = useLinkState(link, isRead || isChosen);
  const routing = useRouting(solution.id)?.routing;
  const isTaken = routing?.links.some((it) => it.link === link.name);
  const [from, box, to] = [
    layout.groups.get(link.from),
    layout.links.get(link.name),
    layout.groups.get(link.to),
  ];
  if (!from || !box || !to) return null;

  const isBad = sum !== undefined && LINK_STATES[sum.state].tone === "bad";
  const state = isTaken ? "good" : routing ? "dim" : isBad ? "bad" : isChosen ? "near" : "plain";
  // A link that runs back is drawn as the mirror image of one that runs forward.
  const isBack = to.x < from.x;
  const seen = (rect: Rect): Rect => (isBack ? { ...rect, x: -rect.x - rect.width } : rect);
  const lines = [curve(seen(from), seen(box)), curve(seen(box), seen(to))];
  const topics = link.topics.join(", ");
  return (
    <>
      <svg
        className="network-lines"
        role="img"
        aria-label={`${link.name} leads from ${link.from} to ${link.to}`}
      >
        <g
          className="arrow"
          transform={isBack ? "scale(-1 1)" : undefined}
          data-state={state}
          data-flowing={Boolean(sum?.rate) || undefined}
        >
          {lines.map((line, index) => (
            <g key={curvePath(line)} data-broken={(index === 1 && isBad) || undefined}>
              <path className="arrow-line" d={curvePath(line)} />
              <path className="arrow-head" d={headPath(line)} />
            </g>
          ))}
        </g>
      </svg>
      <Box element={element} box={box} mark={isTaken ? "good" : isBad ? "bad" : undefined}>
        <p className="truncate mono" title={topics}>
          {topics || "No topics"}
        </p>
        {sum && (
          <p className="network-figures">
            <LinkBadge {...sum} />
            <span className="truncate">
              {sum.waiting ? `${count(sum.waiting)} waiting` : sum.state === "running" && rate(sum.rate)}
            </span>
          </p>
        )}
      </Box>
    </>
  );
}

type BoxProps = { element: Named; box: Rect; mark?: "good" | "bad"; children: ReactNode };

function Box({ element, box, mark, children }: BoxProps): ReactElement {
  const { design, select } = useEditor();
  const id = elementId(element);
  const isChosen = useSelected(design.solution).all.some((it) => elementId(it) === id);
  const isFound = matcher(useDesk((desk) => desk.query))(element.name);
  // Errors come first.
  const problem = design.diagnostics.find((it) => elementId(it.element) === id);
  const [Icon, Sign] = [
    ELEMENT_ICONS[element.kind],
    problem?.severity === "error" ? CircleAlert : TriangleAlert,
  ];
  const style: CSSProperties = { left: box.x, top: box.y, width: box.width, height: box.height };
  return (
    <section
      className={element.kind === "link" ? "card topic" : "card"}
      aria-label={element.name}
      style={style}
      data-chosen={isChosen || undefined}
      data-dim={!isFound || undefined}
      data-mark={mark}
    >
      <button
        type="button"
        className="card-title"
        aria-pressed={isChosen}
        title={element.name}
        onClick={() => select(element)}
      >
        <Icon />
        <span className="grow truncate">{element.name}</span>
        {problem && (
          <Sign
            className={problem.severity === "error" ? "text-bad" : "text-warning"}
            role="img"
            aria-label={problem.message}
          />
        )}
      </button>
      <div className="network-facts">{children}</div>
    </section>
  );
}
