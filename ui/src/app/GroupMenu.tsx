import { ChevronDown, Laptop, type LucideIcon, Plus, Server, Settings2, ShieldAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { Element, SolutionSummary } from "../api/generated";
import { type Command, useCommands } from "../components/commands";
import { Menu, MenuChoices, MenuItem, MenuSeparator } from "../components/Menu";
import { chooseGroup, type GroupSummary } from "./workspace";

type Props = {
  solution: SolutionSummary;
  current: GroupSummary | undefined;
  onEdit: (element: Element) => void;
};

export function GroupMenu({ solution, current, onEdit }: Props): ReactElement {
  const Icon = current ? iconOf(current) : Server;
  const name = current?.name ?? "No group";
  const choices = solution.groups.map(
    (group): Command => ({
      section: "Deployment groups",
      title: `Switch to ${group.name}`,
      note: group.protected ? "Protected group" : "Group",
      icon: iconOf(group),
      run: () => chooseGroup(solution.id, group.name),
    }),
  );
  const ask = () => ({ prompt: "Connect to which group?", choices });
  useCommands([{ section: "Go to", title: "Switch group…", icon: Server, ask }], () => choices);

  const trigger = (
    <button
      type="button"
      className="button switcher"
      aria-label={`Deployment group: ${name}${current?.protected ? ", protected" : ""}`}
    >
      <Icon />
      <span className="truncate">{name}</span>
      {current?.protected && <span className="protected-mark"> Protected</span>}
      <ChevronDown className="muted" />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices
        label="Deployment groups"
        value={current?.name}
        choices={solution.groups.map((group) => ({
          value: group.name,
          label: group.name,
          icon: iconOf(group),
          note: group.protected ? "protected" : undefined,
        }))}
        onChange={(group) => chooseGroup(solution.id, group)}
      />
      <MenuSeparator />
      {current && (
        <MenuItem icon={Settings2} onClick={() => onEdit({ kind: "group", name })}>
          Settings of {name}
        </MenuItem>
      )}
      <MenuItem needs="design" icon={Plus} onClick={() => onEdit({ kind: "solution" })}>
        Add a group in Design
      </MenuItem>
    </Menu>
  );
}

function iconOf(group: GroupSummary): LucideIcon {
  if (group.protected) return ShieldAlert;
  return group.local ? Laptop : Server;
}
