import { type ReactElement, type ReactNode, useState } from "react";
import type { Request, Target } from "../../../api/client";
import type { FailedMessage, ResubmitPreview, Selection, Solution } from "../../../api/generated";
import { useReading } from "../../../api/readings";
import { useViewable } from "../../../api/rights";
import { Spinner } from "../../../components/Button";
import { ConfirmDialog } from "../../../components/ConfirmDialog";
import { Select } from "../../../components/Field";
import { count, counted, fullStop } from "../../../components/format";
import { ErrorNotice, Notice } from "../../../components/Notice";
import { Segmented } from "../../../components/Segmented";
import { useSettledValue } from "../../../components/time";
import { Conditions } from "../find/Conditions";
import { SavedChanges } from "../message/edit/Changes";
import { isUndelivered } from "../reasons";
import { type Chosen, ChosenQueues, queuesOf } from "./ChosenQueues";
import { Destinations } from "./Destinations";
import { numbersOf, PaceFields, USUAL_PACE } from "./Pace";
import { RedirectsDialog } from "./RedirectsDialog";
import { useUnsaved } from "./useUnsaved";
import "./resubmit.css";

export type Choices = Omit<Request<"failed.resubmit">, "selection" | "job">;

type Props = {
  target: Target;
  solution: Solution;
  selection: Selection;
  onSend: (choices: Choices) => void;
  onClose: () => void;
};

type Way = "origin" | "topic" | "queues";

const WAYS: Record<Way, { label: string; about: string }> = {
  origin: { label: "Where it failed", about: "Only the queue where a message failed gets it again." },
  topic: {
    label: "The topic again",
    about: "Every receiver gets it, also those that have handled it already.",
  },
  queues: { label: "Chosen queues", about: "Each queue that you choose gets a copy." },
};

export function ResubmitDialog({ target, solution, selection, onSend, onClose }: Props): ReactElement {
  // No count is taken from the last time that the dialog was open.
  const [version, setVersion] = useState(Date.now);
  const [chosenWay, setWay] = useState<Way>();
  const [chosen, setChosen] = useState<Chosen>({ ticked: [] });
  const [group, setGroup] = useState(target.group);
  const groups = useViewable(solution.id, solution.groups);
  const [pace, setPace] = useState(USUAL_PACE);
  const [redirecting, setRedirecting] = useState<string>();
  const ids = "ids" in selection ? selection.ids : [];
  const shown = useReading("failed.show", ids.length === 1 ? { id: ids[0] as number } : null);
  const single = shown.data;
  const unsaved = useUnsaved(target, selection);

  const whole = { ...target, selection, to_group: group === target.group ? undefined : group };
  const usual = useReading("failed.preview", whole, { version, keep: true }).data;
  const isLost = usual !== undefined && usual.total > 0 && usual.destinations.every(({ problem }) => problem);
  const way = chosenWay ?? (isLost ? "queues" : "origin");
  const isBulk = (usual?.total ?? 0) > 1;
  const numbers = isBulk ? numbersOf(pace) : {};
  const queues = way === "queues" ? queuesOf(chosen) : [];

  const wanted = {
    limit: numbers.limit || undefined,
    to_topic: way === "topic" || undefined,
    to_queues: queues.length > 0 ? queues : undefined,
  };
  const asked = useSettledValue(wanted);
  const reading = useReading("failed.preview", { ...whole, ...asked }, { version, keep: true });
  const preview = reading.data;
  const isCurrent = !reading.outdated && !reading.error && JSON.stringify(asked) === JSON.stringify(wanted);
  const awaitsQueue = way === "queues" && queues.length === 0;
  const awaitsDiff = ids.length === 1 && preview?.edited === 1 && !single && !shown.error;
  const canGo = preview?.destinations.some(({ problem }) => !problem) ?? false;
  const there = { ...target, group };

  if (redirecting !== undefined) {
    const back = (): void => {
      setRedirecting(undefined);
      setVersion(Date.now());
    };
    return <RedirectsDialog target={target} from={redirecting} onClose={back} />;
  }

  // Another group has other queues.
  function chooseGroup(name: string): void {
    setGroup(name);
    setChosen({ ticked: [] });
  }

  function send(confirm: string | undefined): undefined {
    // More may match by now, so the limit and the last id keep the work to what was shown.
    const limit =
      numbers.limit && "ids" in selection ? numbers.limit : "all" in selection ? preview?.total : undefined;
    const last_id = preview?.last_id ?? undefined;
    onSend({ ...numbers, ...wanted, to_group: whole.to_group, limit, last_id, confirm });
  }

  const what = preview ? counted(preview.total, "message") : "messages";
  return (
    <ConfirmDialog
      wide
      title={`Resubmit ${what} ${whole.to_group ? `from ${target.group} to` : "in"} ${group}?`}
      description={
        single && isUndelivered(single)
          ? "The send was not confirmed, yet some parties may have got it. Choose those that have not."
          : "all" in selection &&
            !preview?.unknown &&
            "Every message that matches, apart from any that may already have been sent."
      }
      action="Resubmit"
      guard={preview?.confirm ?? null}
      ready={isCurrent && canGo && !awaitsQueue && !awaitsDiff && !Object.values(numbers).some(Number.isNaN)}
      onConfirm={send}
      onClose={onClose}
    >
      {"all" in selection && <Conditions filter={selection.all} />}
      <div className="resubmit-way">
        <div className="row">
          <Segmented<Way>
            label="Destination"
            value={way}
            options={Object.entries(WAYS).map(([value, { label }]) => ({ value: value as Way, label }))}
            onChange={setWay}
          />
          {groups.length > 1 && (
            <>
              <span className="muted">in</span>
              <Select aria-label="Group to send to" value={group} onChange={chooseGroup}>
                {groups.map(({ name }) => (
                  <option key={name}>{name}</option>
                ))}
              </Select>
            </>
          )}
        </div>
        <p className="muted">
          {isLost &&
            !chosenWay &&
            !(single && isUndelivered(single)) &&
            "Harebell cannot tell where this failed. "}
          {WAYS[way].about}
        </p>
      </div>
      {way === "queues" && (
        <ChosenQueues
          target={there}
          candidates={[...new Set(usual?.destinations.flatMap(({ candidates }) => candidates))]}
          chosen={chosen}
          onChange={setChosen}
        />
      )}
      {reading.error && <ErrorNotice error={reading.error} />}
      {!preview && !reading.error && (
        <p className="row muted" role="status">
          <Spinner /> Counting the messages
        </p>
      )}
      {preview?.total === 0 && (
        <Notice tone="neutral" title="There is nothing to send.">
          <p>Messages that are resolved, discarded or being sent are left out.</p>
        </Notice>
      )}
      {preview && preview.total > 0 && !reading.error && !awaitsQueue && (
        <Destinations
          target={there}
          destinations={preview.destinations}
          total={preview.total}
          onRedirect={way === "origin" && !whole.to_group ? setRedirecting : undefined}
        />
      )}
      {preview && <Cautions preview={preview} unsaved={unsaved} single={single} />}
      {single?.edited && <SavedChanges message={single} />}
      {isBulk && <PaceFields pace={pace} total={preview?.total ?? 0} onChange={setPace} />}
    </ConfirmDialog>
  );
}

type CautionsProps = { preview: ResubmitPreview; unsaved: number; single: FailedMessage | undefined };

function Cautions({ preview, unsaved, single }: CautionsProps): ReactNode {
  const { total, edited, possible_duplicates, unknown } = preview;
  const some = (number: number): string => (total === 1 ? "It" : count(number));
  const [first, ...rest] = [
    unknown > 0 && `${some(unknown)} may already have been sent, and would then arrive twice.`,
    single?.status === "unknown" && single.resubmit_error !== null && fullStop(single.resubmit_error),
    possible_duplicates > 0 && `${some(possible_duplicates)} may duplicate another stored message.`,
    unsaved > 0 && `Unsaved edits to ${counted(unsaved, "message")} will not be sent.`,
    edited > 0 && !single?.edited && `${some(edited)} will be sent as edited.`,
  ].filter((caution) => caution !== false);
  return (
    first && (
      <Notice tone={unknown + possible_duplicates + unsaved > 0 ? "warning" : "accent"} title={first}>
        {rest.map((caution) => (
          <p key={caution}>{caution}</p>
        ))}
      </Notice>
    )
  );
}
