import { ChartColumn } from "lucide-react";
import { type CSSProperties, type ReactElement, useState } from "react";
import { useMeasures } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { AlertReport, AlertSeverity, Source } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import type { Tone } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { TimeBars } from "../../../components/chart/TimeBars";
import { count, counted, lapse } from "../../../components/format";
import { ErrorNotice } from "../../../components/Notice";
import { ShowMore } from "../../../components/ShowMore";
import { EmptyState, ErrorState, LoadingState } from "../../../components/State";
import { gravity, markedName, SEVERITIES, SOURCES } from "../words";
import "./report.css";

export const RANGES: Array<{ value: string; label: string; words: string }> = [
  { value: "3600", label: "1 h", words: "hour" },
  { value: "86400", label: "24 h", words: "24 hours" },
  { value: "604800", label: "7 d", words: "7 days" },
  { value: "2592000", label: "30 d", words: "30 days" },
  { value: "7776000", label: "90 d", words: "90 days" },
];

type Facet = "severity" | "source" | "metric" | "rule";
type Part = { facet: Facet; name: string };
type Share = AlertReport["by_rule"][number] & { label: string; tone: Tone };

const FACETS: Facet[] = ["severity", "source", "metric", "rule"];
const PAGE = 8;

export function ReportTab({ target, seconds }: { target: Target; seconds: number }): ReactElement {
  const { data, error, retry } = useReading(
    "alerts.report",
    { ...target, seconds },
    { every: 15_000, keep: true },
  );
  const [part, setPart] = useState<Part | null>(null);
  const measures = useMeasures();
  const range = RANGES.find(({ value }) => Number(value) === seconds)?.words;
  if (!data)
    return error ? (
      <ErrorState error={error} onRetry={retry} />
    ) : (
      <LoadingState>Counting alerts</LoadingState>
    );
  if (data.total === 0) {
    return (
      <EmptyState icon={ChartColumn} title={`No alert has fired in the last ${range}`}>
        The report charts the alerts of {target.group} by severity, source, metric and rule.
      </EmptyState>
    );
  }

  const talliesOf = (facet: Facet): AlertReport["by_rule"] =>
    facet === "severity"
      ? data.by_severity.toSorted((a, b) => gravity(b.name) - gravity(a.name))
      : data[`by_${facet}`];
  const sharesOf = (facet: Facet): Share[] =>
    talliesOf(facet).map((tally) => {
      const { name } = tally;
      if (facet === "severity") return { ...tally, ...SEVERITIES[name as AlertSeverity] };
      const labels = {
        source: SOURCES[name as Source],
        metric: measures.find((it) => it.metric === name)?.label,
        rule: markedName(name),
      };
      return { ...tally, label: labels[facet] ?? name, tone: "accent" };
    });
  const chosen = part ? sharesOf(part.facet).find(({ name }) => name === part.name) : undefined;
  const charted = chosen ? [chosen] : data.by_source;
  const counts =
    charted[0]?.bars.map((_, bar) => charted.reduce((sum, { bars }) => sum + (bars[bar] ?? 0), 0)) ?? [];

  return (
    <>
      {error && <ErrorNotice error={error} />}
      <div className="alerts-report">
        <section className={`alerts-timeline tone-${chosen?.tone ?? "accent"}`} aria-label="Over time">
          <div className="row">
            <h2>{counted(chosen?.count ?? data.total, "alert")}</h2>
            <span className="grow muted truncate">
              {chosen && `with the ${part?.facet} ${chosen.label}, `}in the last {range}
            </span>
            {chosen && (
              <Button className="button quiet small" onClick={() => setPart(null)}>
                Chart all
              </Button>
            )}
          </div>
          <TimeBars label="Alerts" unit="alert" start={data.start} step={data.step} counts={counts} />
        </section>
        {FACETS.map((facet) => (
          <Breakdown
            key={facet}
            facet={facet}
            shares={sharesOf(facet)}
            total={data.total}
            chosen={part?.facet === facet ? part.name : undefined}
            onChoose={(name) => setPart(name === undefined ? null : { facet, name })}
          />
        ))}
      </div>
    </>
  );
}

type BreakdownProps = {
  facet: Facet;
  shares: Share[];
  total: number;
  chosen: string | undefined;
  onChoose: (name: string | undefined) => void;
};

function Breakdown({ facet, shares, total, chosen, onChoose }: BreakdownProps): ReactElement {
  const [limit, setLimit] = useState(PAGE);
  return (
    <section aria-label={`By ${facet}`}>
      <div className="alerts-share heads">
        <h2>By {facet}</h2>
        <span />
        <span>Alerts</span>
        <span>Time firing</span>
      </div>
      {shares.slice(0, limit).map(({ name, label, tone, count: fired, lasted }) => (
        <button
          key={name}
          type="button"
          className={`alerts-share tone-${tone}`}
          style={{ "--share": `${(100 * fired) / total}%` } as CSSProperties}
          title={`${label}: ${counted(fired, "alert")}, ${Math.round((100 * fired) / total)}% of all. Click to chart them over time.`}
          aria-pressed={name === chosen}
          onClick={() => onChoose(name === chosen ? undefined : name)}
        >
          <span className="truncate">{label}</span>
          <i />
          <strong>{count(fired)}</strong>
          <span className="muted">{lapse(lasted / 1000)}</span>
        </button>
      ))}
      {shares.length > limit && (
        <ShowMore hidden={shares.length - limit} step={50} onMore={() => setLimit(limit + 50)} />
      )}
    </section>
  );
}
