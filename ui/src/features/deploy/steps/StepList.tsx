import {
  AppWindow,
  Boxes,
  Cable,
  ChevronRight,
  ChevronsDownUp,
  ChevronsUpDown,
  Hash,
  Inbox,
  Link2,
  type LucideIcon,
  ScrollText,
  SearchX,
  Split,
} from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { ObjectKind } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { SearchInput } from "../../../components/Field";
import { count, counted } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { Segmented } from "../../../components/Segmented";
import { EmptyState } from "../../../components/State";
import { filtered, LENSES, type Lens, type Listed, NO_FILTER, type StepFilter } from "./filter";
import { gravity, isRoutine, type Line, layOut } from "./lines";
import { StepRow } from "./StepRow";
import { byAction, objects, summarise } from "./tally";
import "./steps.css";

type Props = {
  steps: Listed[];
  filter: StepFilter;
  onFilter: (filter: StepFilter) => void;
  isNew?: (step: Listed) => boolean;
};

/** So many routine steps can be taken in at a glance. */
const FEW = 24;

export function StepList({ steps, filter, onFilter, isNew }: Props): ReactElement {
  const [folds, setFolds] = useState<{ all?: boolean; parts: Map<string, boolean> }>({
    parts: new Map(),
  });
  const lenses = useMemo(
    () =>
      Object.entries(LENSES)
        .map(([value, { label, shows }]) => ({
          value: value as Lens,
          label,
          times: steps.filter(shows).length,
        }))
        .filter(({ value, times }) => times > 0 && (value !== "plain" || times < steps.length)),
    [steps],
  );
  // The last step of a kind may go while the list is narrowed to that kind.
  const lens = lenses.some(({ value }) => value === filter.lens) ? filter.lens : "all";
  const { search } = filter;
  const shown = useMemo(() => filtered(steps, { lens, search }), [steps, lens, search]);
  const isCalm = shown.length <= FEW && shown.every((step) => gravity(step) < 3);
  const allOpen = folds.all ?? (isCalm || search !== "" || lens !== "all");
  const lines = useMemo(
    () => layOut(shown, ({ id }) => folds.parts.get(id) ?? allOpen),
    [shown, folds, allOpen],
  );

  function narrow(next: StepFilter): void {
    setFolds({ parts: new Map() });
    onFilter(next);
  }

  function draw(line: Line): ReactElement {
    switch (line.type) {
      case "part":
        return <PartHeading {...line} />;
      case "party":
        return (
          <h3 className="steps-party">
            <AppWindow />
            <span className="truncate">{line.party}</span>
          </h3>
        );
      case "step":
        return <StepRow step={line.step} isNew={isNew?.(line.step) ?? false} />;
      case "fold": {
        const parts = (): typeof folds.parts => new Map(folds.parts).set(line.part.id, !line.open);
        return <Fold {...line} onToggle={() => setFolds({ ...folds, parts: parts() })} />;
      }
    }
  }

  return (
    <div className="steps">
      <div className="steps-tools">
        {lenses.length > 1 && (
          <Segmented
            label="Which steps"
            value={lens}
            options={lenses.map(({ value, label, times }) => ({
              value,
              label: (
                <>
                  {label} <span className="muted">{count(times)}</span>
                </>
              ),
            }))}
            onChange={(next) => narrow({ search, lens: next })}
          />
        )}
        <SearchInput
          label="Filter steps"
          value={search}
          onChange={(text) => narrow({ lens, search: text })}
        />
        <span className="grow" />
        {shown.some(isRoutine) && (
          <Button
            tone="quiet"
            icon={allOpen ? ChevronsDownUp : ChevronsUpDown}
            onClick={() => setFolds({ all: !allOpen, parts: new Map() })}
          >
            {allOpen ? "Fold all" : "Unfold all"}
          </Button>
        )}
      </div>
      {lines.length > 0 ? (
        <LongList key={`${lens} ${search}`} label="Steps" items={lines} rowHeight={36}>
          {draw}
        </LongList>
      ) : (
        <EmptyState
          icon={SearchX}
          title="No step matches"
          actions={<Button onClick={() => narrow(NO_FILTER)}>Clear the filter</Button>}
        />
      )}
    </div>
  );
}

function PartHeading({ part: { topic, plain }, steps }: Line & { type: "part" }): ReactElement {
  const [Icon, title] = topic === null ? HEADINGS[plain ?? "manifest"] : [Hash, topic];
  const summary = useMemo(() => outcomes(steps) ?? summarise(steps), [steps]);
  return (
    <header className="steps-topic">
      <Icon />
      <h2 className="truncate">{title}</h2>
      <span className="muted">{summary}</span>
    </header>
  );
}

const HEADINGS: Record<ObjectKind, [LucideIcon, string]> = {
  exchange: [Split, "Exchanges"],
  queue: [Inbox, "Queues"],
  binding: [Link2, "Bindings"],
  policy: [ScrollText, "Policies"],
  shovel: [Cable, "Shovels"],
  manifest: [Boxes, "The whole solution"],
};

function Fold({ steps, open, onToggle }: Line & { type: "fold"; onToggle: () => void }): ReactElement {
  const summary = useMemo(
    () =>
      byAction(steps)
        .map(([action, members]) => `${action} ${objects(members)}`)
        .join(" · "),
    [steps],
  );
  return (
    <button type="button" className="steps-fold" aria-expanded={open} onClick={onToggle}>
      <span className="step-action">
        <ChevronRight />
        {counted(steps.length, "routine step")}
      </span>
      <span className="grow truncate muted">{summary}</span>
      <span className="muted">{outcomes(steps) ?? "Safe"}</span>
    </button>
  );
}

/** "4 applied · 1 failed", once there are results. */
function outcomes(steps: Listed[]): string | undefined {
  const parts = Object.entries(OUTCOME_WORDS).flatMap(([how, word]) => {
    const times = steps.filter(({ outcome }) => outcome === how).length;
    return times > 0 ? `${count(times)} ${word}` : [];
  });
  return parts.join(" · ") || undefined;
}

const OUTCOME_WORDS = { applied: "applied", failed: "failed", skipped: "not done", blocked: "blocked" };
