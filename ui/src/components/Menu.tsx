import { Menu as Base } from "@base-ui/react/menu";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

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

type ItemProps = { icon: LucideIcon; onClick: () => void; children: ReactNode };

export function MenuItem({ icon: Icon, onClick, children }: ItemProps): ReactElement {
  return (
    <Base.Item className="menu-item" onClick={onClick}>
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
