import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";
import { type Needs, useRefused } from "./rights";

type Props = ComponentProps<"button"> &
  Needs & {
    tone?: "plain" | "primary" | "danger" | "quiet";
    icon?: LucideIcon;
    busy?: boolean;
  };

export function Button({
  tone = "plain",
  icon: Icon,
  busy,
  disabled,
  children,
  needs,
  ...rest
}: Props): ReactElement {
  const refused = useRefused(needs);
  return (
    <button type="button" className={`button ${tone}`} disabled={disabled || busy} {...rest} {...refused}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

type IconProps = ComponentProps<"button"> & Needs & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, needs, ...rest }: IconProps): ReactElement {
  const refused = useRefused(needs);
  return (
    <button
      type="button"
      className="button quiet square"
      aria-label={label}
      title={label}
      {...rest}
      {...refused}
    >
      <Icon />
    </button>
  );
}

export function Spinner(): ReactElement {
  return <LoaderCircle className="spinner" />;
}
