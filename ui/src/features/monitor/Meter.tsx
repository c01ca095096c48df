import type { ReactElement } from "react";

type Props = {
  label: string;
  /** How much of its limit is used up, where 1 is all. Null draws no bar. */
  share: number | null;
  text: string;
  alarm?: boolean;
};

export function Meter({ label, share, text, alarm }: Props): ReactElement {
  return (
    <div className="monitor-meter" data-alarm={alarm || undefined}>
      <span className="muted">{label}</span>
      <span className={share === null ? "muted" : undefined}>{text}</span>
      {share === null ? <i /> : <meter aria-label={label} aria-valuetext={text} value={share} />}
    </div>
  );
}
