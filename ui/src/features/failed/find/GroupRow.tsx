import { Ellipsis } from "lucide-react";
import type { ReactElement } from "react";
import type { Facet, FailedGroup } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import type { Command } from "../../../components/commands";
import { count, moment } from "../../../components/format";
import { Menu, MenuCommands } from "../../../components/Menu";
import { Age } from "../Age";
import { valueText } from "./facets";

type Props = {
  facet: Facet;
  group: FailedGroup;
  /** Of the largest group's count. */
  share: number;
  chosen: boolean;
  /** The arrow keys lead to the others. */
  isTabStop: boolean;
  onChoose: (chosen: boolean) => void;
  actions: Command[];
};

export function GroupRow({ facet, group, share, chosen, isTabStop, onChoose, actions }: Props): ReactElement {
  const text = valueText(facet, group.value);
  const tabIndex = isTabStop || chosen ? 0 : -1;
  return (
    <li className="failed-group">
      <button
        type="button"
        tabIndex={tabIndex}
        aria-pressed={chosen}
        title={`${text}\nFirst ${moment(group.first_at)}\nLast ${moment(group.last_at)}`}
        onClick={() => onChoose(!chosen)}
      >
        <span className={group.value === "" ? "failed-group-name muted" : "failed-group-name"}>{text}</span>
        <strong>{count(group.count)}</strong>
        <span className="failed-group-facts">
          <span className="failed-share">
            <span style={{ width: `${100 * share}%` }} />
          </span>
          <span>
            last seen <Age time={group.last_at} />
          </span>
        </span>
      </button>
      <Menu
        align="end"
        trigger={<IconButton icon={Ellipsis} label="Actions for this group" tabIndex={tabIndex} />}
      >
        <MenuCommands groups={[actions]} />
      </Menu>
    </li>
  );
}
