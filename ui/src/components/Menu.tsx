import { ContextMenu } from "@base-ui/react/context-menu";
import { Menu as Base } from "@base-ui/react/menu";
import { Check, type LucideIcon } from "lucide-react";
import { Fragment, type ReactElement, type ReactNode, useMemo } from "react";
import { flushSync } from "react-dom";
import { type Command, perform } from "./commands";
import { Keys } from "./Keys";
import { type Needs, useRefused } from "./rights";

type Props = { trigger: ReactElement; align?: "start" | "end"; children: ReactNode };

export function Menu({ trigger, align = "start", children }: Props): ReactElement {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner className="floating" sideOffset={6} align={align}>
          <Base.Popup className="menu">{children}</Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

type ItemProps = Needs & { icon: LucideIcon; onClick: () => void; children: ReactNode };

export function MenuItem({ icon: Icon, onClick, needs, children }: ItemProps): ReactElement {
  const refused = useRefused(needs);
  return (
    <Base.Item className="menu-item" onClick={onClick} {...refused}>
      <Icon />
      {children}
    </Base.Item>
  );
}

type ChoicesProps<T> = {
  label: string;
  value: T | undefined;
  choices: Array<{ value: T; label: string; icon: LucideIcon; note?: string }>;
  onChange: (value: T) => void;
};

export function MenuChoices<T extends string>({
  label,
  value,
  choices,
  onChange,
}: ChoicesProps<T>): ReactElement {
  return (
    <Base.Group>
      <Base.GroupLabel className="menu-label">{label}</Base.GroupLabel>
      <Base.RadioGroup value={value ?? null} onValueChange={(chosen) => onChange(chosen)}>
        {choices.map(({ icon: Icon, ...choice }) => (
          <Base.RadioItem key={choice.value} value={choice.value} className="menu-item" closeOnClick>
            <Icon />
            <span className="truncate">{choice.label}</span>
            {choice.note && <span className="muted">{choice.note}</span>}
            <Base.RadioItemIndicator className="menu-check">
              <Check />
            </Base.RadioItemIndicator>
          </Base.RadioItem>
        ))}
      </Base.RadioGroup>
    </Base.Group>
  );
}

export function MenuSeparator(): ReactElement {
  return <Base.Separator className="menu-separator" />;
}

type CommandsProps = { groups: Command[][]; onChoose?: (command: Command) => void };

/** The commands that are enabled, with a line between groups. */
export function MenuCommands({ groups, onChoose = perform }: CommandsProps): ReactElement[] {
  return groups
    .map((group) => group.filter(({ disabled }) => !disabled))
    .filter((group) => group.length > 0)
    .map((group, index) => (
      <Fragment key={group[0]?.title}>
        {index > 0 && <MenuSeparator />}
        {group.map((command) => (
          <MenuItem
            key={command.title}
            icon={command.icon}
            needs={command.needs ?? null}
            onClick={() => onChoose(command)}
          >
            {command.title}
            {command.keys?.[0] && <Keys chord={command.keys[0]} />}
          </MenuItem>
        ))}
      </Fragment>
    ));
}

type ContextProps = { x: number; y: number; groups: Command[][]; onClose: () => void };

/** A menu at a point of the window, open for as long as it is rendered. `onClose` puts the focus back. */
export function MenuAt({ x, y, groups, onClose }: ContextProps): ReactElement {
  const anchor = useMemo(() => ({ getBoundingClientRect: () => new DOMRect(x, y) }), [x, y]);

  function choose(command: Command): void {
    flushSync(onClose);
    perform(command);
  }

  return (
    <ContextMenu.Root open onOpenChange={(open, { reason }) => open || reason === "item-press" || onClose()}>
      <Base.Portal>
        <Base.Positioner className="floating" anchor={anchor} align="start">
          <Base.Popup className="menu" finalFocus={false}>
            <MenuCommands groups={groups} onChoose={choose} />
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </ContextMenu.Root>
  );
}
