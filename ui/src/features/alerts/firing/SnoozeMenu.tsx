import { Menu as Base } from "@base-ui/react/menu";
import { BellOff, Clock } from "lucide-react";
import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import { Button } from "../../../components/Button";
import { Menu, MenuItem } from "../../../components/Menu";
import { SNOOZE_TIMES, type Snoozed, snooze } from "./attending";

type Props = { target: Target; small?: boolean; reaches: Array<{ label: string; all: Snoozed[] }> };

export function SnoozeMenu({ target, small, reaches }: Props): ReactElement {
  const trigger = (
    <Button className={small ? "button plain small" : "button plain"} needs="alerts.snooze" icon={BellOff}>
      Snooze
    </Button>
  );
  return (
    <Menu align="end" trigger={trigger}>
      <div className="alerts-reaches">
        {reaches.map(({ label, all }) => (
          <Base.Group key={label}>
            <Base.GroupLabel className="menu-label">{label}</Base.GroupLabel>
            {SNOOZE_TIMES.map(({ duration, label }) => (
              <MenuItem key={duration} icon={Clock} onClick={() => snooze(target, all, duration)}>
                For {label}
              </MenuItem>
            ))}
          </Base.Group>
        ))}
      </div>
    </Menu>
  );
}
