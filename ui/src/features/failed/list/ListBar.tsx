import { Ellipsis } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import type { FailedFilter } from "../../../api/generated";
import { Button, IconButton, Spinner } from "../../../components/Button";
import { type Command, perform, useCommands } from "../../../components/commands";
import { count, counted } from "../../../components/format";
import { Menu, MenuCommands } from "../../../components/Menu";
import { actionsFor, type Doers } from "../actions";
import { isNarrowed, shelfOf } from "../find/filter";
import type { List } from "./useList";
import { oldestFirst, type Picking } from "./usePicking";

type Props = { filter: FailedFilter; list: List; picking: Picking; doers: Doers };

const within = ".failed-list";

/** Acts on the selection, or with none on the whole list. An open message has its own buttons. */
export function ListBar({ filter, list, picking, doers }: Props): ReactElement {
  const shelf = shelfOf(filter);
  const total = list.total ?? 0;
  const whole = { selection: { all: { ...filter, until: list.until ?? filter.until } }, total };
  const ids = useMemo(() => oldestFirst(picking.rows), [picking.rows]);
  const picked = picking.all ? whole : { selection: { ids }, total: picking.size };
  const onAll = actionsFor(whole, isNarrowed(filter) ? "all that match" : "all", shelf, doers);
  const onPicked = actionsFor(
    picked,
    picking.size > 0 ? `${count(picking.size)} selected` : "the selected",
    shelf,
    doers,
  );
  const byKey = (command: Command, key: string): Command => ({
    ...command,
    keys: [key],
    within,
    run: () => picking.isBehind() || perform(command),
  });
  useCommands([
    byKey(onPicked.resubmit, "r"),
    byKey(onPicked.discard, "delete"),
    onPicked.resolve,
    onPicked.restore,
    onPicked.export,
    ...Object.values(onAll),
  ]);

  const isPicking = picking.size > 0 && picking.open === undefined;
  const actions = isPicking ? onPicked : onAll;
  const main = shelf === "unresolved" ? actions.resubmit : actions.restore;
  const others = Object.values(actions).filter((action) => action !== main);
  return (
    <header className="failed-bar">
      <strong role="status">
        {isPicking && `${count(picking.size)} of `}
        {counted(total, "message")}
      </strong>
      {list.outdated && <Spinner />}
      <span className="grow" />
      <Button
        tone={isPicking ? "primary" : "plain"}
        icon={main.icon}
        needs={main.needs}
        disabled={main.disabled}
        onClick={() => perform(main)}
      >
        {main.title}
      </Button>
      <Menu
        align="end"
        trigger={
          <IconButton icon={Ellipsis} label="Actions for these messages" disabled={actions.export.disabled} />
        }
      >
        <MenuCommands groups={[others]} />
      </Menu>
    </header>
  );
}
