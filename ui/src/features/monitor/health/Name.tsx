import type { ReactElement } from "react";

/** A name from the broker or the design, which leads to its detail. */
export function Name({ name, onClick }: { name: string; onClick: () => void }): ReactElement {
  return (
    <button type="button" className="health-link truncate" title={name} onClick={onClick}>
      <bdi dir="ltr">{name}</bdi>
    </button>
  );
}
