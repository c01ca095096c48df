import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";

type Props = ComponentProps<"button"> & {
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
  ...rest
}: Props): ReactElement {
  return (
    <button type="button" className={`button ${tone}`} disabled={disabled || busy} {...rest}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

type IconProps = ComponentProps<"button"> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, ...rest }: IconProps): ReactElement {
  return (
    <button type="button" className="button quiet square" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

export function Spinner(): ReactElement {
  return <LoaderCircle className="spinner" />;
}
