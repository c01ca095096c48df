import type { ReactElement } from "react";

export function Avatar({ name }: { name: string }): ReactElement {
  return <span className="avatar" data-letter={name.charAt(0)} aria-hidden />;
}
