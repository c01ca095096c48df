import type { LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

export type Tone = "neutral" | "accent" | "good" | "warning" | "bad";

type Props = { tone?: Tone; icon?: LucideIcon; title?: string; children: ReactNode };

export function Badge({ tone = "neutral", icon: Icon, title, children }: Props): ReactElement {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
