import { Menu as Base } from "@base-ui/react/menu";
import { Check, Columns3, Undo2 } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../../../components/Button";
import { Menu, MenuItem, MenuSeparator } from "../../../components/Menu";
import { useHabits } from "../desk";
import { COLUMNS, OPTIONAL } from "./columns";

export function ColumnMenu({ shown }: { shown: string[] }): ReactElement {
  const isChosen = useHabits(({ columns }) => columns !== null);
  const choose = (columns: string[] | null): void => void useHabits.setState({ columns });
  const trigger = (
    <Button tone="quiet" icon={Columns3}>
      Columns
      {shown.length < OPTIONAL.length && ` (${OPTIONAL.length - shown.length} hidden)`}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {isChosen && (
        <>
          <MenuItem icon={Undo2} onClick={() => choose(null)}>
            Show as many as fit
          </MenuItem>
          <MenuSeparator />
        </>
      )}
      {COLUMNS.filter(({ id }) => OPTIONAL.includes(id)).map(({ id, title, about }) => (
        <Base.CheckboxItem
          key={id}
          className="menu-item"
          checked={shown.includes(id)}
          onCheckedChange={(on) => choose(on ? [...shown, id] : shown.filter((it) => it !== id))}
        >
          {title}
          {about && <span className="muted">{about}</span>}
          <Base.CheckboxItemIndicator className="menu-check">
            <Check />
          </Base.CheckboxItemIndicator>
        </Base.CheckboxItem>
      ))}
    </Menu>
  );
}
