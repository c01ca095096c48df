import { ChevronDown } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useState } from "react";
import type { Target } from "../../../api/client";
import type { Facet, FailedFilter } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { Button } from "../../../components/Button";
import type { Command } from "../../../components/commands";
import { count, counted } from "../../../components/format";
import { Menu, MenuChoices } from "../../../components/Menu";
import { ShowMore } from "../../../components/ShowMore";
import { EVERY_FACET, FACETS } from "./facets";
import { without } from "./filter";
import { GroupRow } from "./GroupRow";

type Props = {
  target: Target;
  filter: FailedFilter;
  by: Facet;
  onBy: (facet: Facet) => void;
  onChange: (change: FailedFilter) => void;
  /** What can be done to all the messages of a filter. */
  actions: (filter: FailedFilter, count: number) => Command[];
};

const STEP = 50;
const MOST = 1000;

export function Groups({ target, filter, by, onBy, onChange, actions }: Props): ReactElement {
  const [limit, setLimit] = useState(STEP);
  // The chosen group's siblings stay listed, so that the next is a click away.
  const others = without(filter, by);
  const { data, error, outdated } = useReading(
    "failed.groups",
    { ...target, filter: others, by, limit },
    { keep: true },
  );
  const largest = data?.groups[0]?.count ?? 1;
  const hidden = data ? data.group_count - data.groups.length : 0;
  return (
    <section className="failed-groups" aria-label="Groups">
      <header className="failed-bar">
        <Menu
          trigger={
            <Button tone="quiet" title="Group by">
              By {FACETS[by].label.toLowerCase()}
              <ChevronDown />
            </Button>
          }
        >
          <MenuChoices
            label="Group by"
            value={by}
            choices={EVERY_FACET.map((value) => ({ value, ...FACETS[value] }))}
            onChange={onBy}
          />
        </Menu>
        {data && <span className="muted">{counted(data.group_count, "group")}</span>}
      </header>
      <ul inert={outdated} onKeyDown={step}>
        {data?.groups.map((group, index) => (
          <GroupRow
            key={group.value}
            facet={by}
            group={group}
            share={group.count / largest}
            chosen={filter[by] === group.value}
            isTabStop={index === 0}
            onChoose={(chosen) => onChange({ [by]: chosen ? group.value : undefined })}
            actions={actions({ ...others, [by]: group.value }, outdated ? 0 : group.count)}
          />
        ))}
        {hidden > 0 && (
          <li className="failed-groups-note">
            {limit < MOST ? (
              <ShowMore hidden={hidden} step={STEP} onMore={() => setLimit(limit + STEP)} />
            ) : (
              `And ${count(hidden)} smaller. Filter to reach them.`
            )}
          </li>
        )}
        {data?.groups.length === 0 && <li className="failed-groups-note">Nothing to group</li>}
        {error && !data && <li className="failed-groups-note">The groups could not be read</li>}
      </ul>
    </section>
  );
}

function step(event: KeyboardEvent): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const { target } = event;
  if (!(target instanceof HTMLElement) || !target.matches(".failed-group > :first-child")) return;
  const row = target.parentElement;
  (event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling)
    ?.querySelector("button")
    ?.focus();
  event.preventDefault();
}
