import { Braces, CalendarRange, CircleDashed, Clock, Copy, ListFilter, TextSearch } from "lucide-react";
import type { ReactElement } from "react";
import { call, type Target } from "../../../api/client";
import type { Facet } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { type Command, perform, useCommands } from "../../../components/commands";
import { count } from "../../../components/format";
import { Menu, MenuCommands } from "../../../components/Menu";
import { toast } from "../../../components/Toasts";
import { EVERY_FACET, FACETS, valueText } from "./facets";
import { without } from "./filter";
import type { Filtering } from "./useFilter";

type Props = { target: Target; filtering: Filtering; onDates: () => void; onPath: () => void };

const section = "Failed";
const MINUTE = 60_000;
const RECENT: Array<[string, number]> = [
  ["In the last 15 minutes", 15],
  ["In the last hour", 60],
  ["In the last 24 hours", 24 * 60],
  ["In the last 7 days", 7 * 24 * 60],
];

export function FilterMenu({ target, filtering: { filter, change }, onDates, onPath }: Props): ReactElement {
  async function chooseValue(by: Facet): Promise<void> {
    const { label, icon } = FACETS[by];
    const { groups } = await call("failed.groups", {
      ...target,
      filter: without(filter, by),
      by,
      limit: 10_000,
    });
    if (groups.length === 0) return void toast("No message is left to filter");
    const choices = groups.map((group) => ({
      section: label,
      title: valueText(by, group.value),
      note: count(group.count),
      icon,
      run: () => change({ [by]: group.value }),
    }));
    perform({
      section,
      title: label,
      icon,
      ask: () => ({ prompt: `Which ${label.toLowerCase()}?`, choices }),
    });
  }

  const dates: Command[] = [
    ...RECENT.map(([title, minutes]) => ({
      section,
      title,
      icon: Clock,
      run: () => change({ since: (Math.floor(Date.now() / MINUTE) - minutes) * MINUTE, until: undefined }),
    })),
    { section, title: "Between…", icon: CalendarRange, run: onDates },
  ];
  const groups: Command[][] = [
    EVERY_FACET.map((by) => ({
      section,
      title: `${FACETS[by].label}…`,
      icon: FACETS[by].icon,
      run: () => chooseValue(by),
    })),
    [
      {
        section,
        title: "Date…",
        icon: CalendarRange,
        ask: () => ({ prompt: "Failed when?", choices: dates }),
      },
      { section, needs: "bodies", title: "JSONPath…", icon: Braces, run: onPath },
      {
        section,
        title: "Search inside words",
        icon: TextSearch,
        disabled: filter.search === undefined || filter.anywhere,
        run: () => change({ anywhere: true }),
      },
    ],
    [
      { section, title: "Outcome unknown", icon: CircleDashed, run: () => change({ status: "unknown" }) },
      { section, title: "Possible duplicates", icon: Copy, run: () => change({ duplicates: true }) },
    ],
  ];
  const ask = () => ({ prompt: "Filter by what?", choices: groups.flat() });
  useCommands([{ section, title: "Filter failed messages…", icon: ListFilter, keys: ["f"], ask }]);

  return (
    <Menu
      trigger={
        <Button tone="quiet" icon={ListFilter} title="Filter (F)">
          Filter
        </Button>
      }
    >
      <MenuCommands groups={groups} />
    </Menu>
  );
}
