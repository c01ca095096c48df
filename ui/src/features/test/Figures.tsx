import { ArrowUpRight } from "lucide-react";
import type { ReactElement } from "react";
import { count } from "../../components/format";

type Props = { label: string; about: string; value: string; isQuiet?: boolean };

/** One number of a `dl.figures`. */
export function Figure({ label, about, value, isQuiet }: Props): ReactElement {
  return (
    <div title={about}>
      <dt>{label}</dt>
      <dd className={isQuiet ? "muted" : undefined}>{value}</dd>
    </div>
  );
}

type CounterProps = { label: string; about: string; value: number; onShowFailed?: () => void };

/** With `onShowFailed` it counts failures, and leads to them. */
export function Counter({ label, about, value, onShowFailed }: CounterProps): ReactElement {
  if (!onShowFailed || value === 0)
    return <Figure {...{ label, about }} value={count(value)} isQuiet={value === 0} />;
  return (
    <div title={about}>
      <dt>{label}</dt>
      <dd>
        <button
          type="button"
          className="text-bad"
          aria-label={`Show ${count(value)} ${label.toLowerCase()} in Failed`}
          onClick={onShowFailed}
        >
          {count(value)} <ArrowUpRight />
        </button>
      </dd>
    </div>
  );
}
