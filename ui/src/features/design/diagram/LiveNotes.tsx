import { ChevronRight, OctagonX, TriangleAlert, Unplug } from "lucide-react";
import type { ReactElement } from "react";
import type { HealthEvent } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { countdown, FINDING_TITLES, toneOf } from "../../../components/findings";
import { age, count } from "../../../components/format";
import { useJumps } from "../../../components/jumps";
import { useNow } from "../../../components/time";
import { DriftNote } from "./drift";
import { useLive } from "./live";

/** What is known of the broker and has no card to be shown on. */
export function LiveNotes(): ReactElement {
  const drift = useLive((live) => live.drift);
  const elsewhere = useLive((live) => live.elsewhere);
  const staleSince = useLive((live) => live.staleSince);
  return (
    <>
      <DriftNote steps={drift} />
      {elsewhere && <FindingNote {...elsewhere} />}
      {staleSince !== null && <StaleMark since={staleSince} />}
    </>
  );
}

function FindingNote({ finding, more }: { finding: HealthEvent; more: number }): ReactElement {
  const { showHealth } = useJumps();
  const tone = toneOf(finding);
  return (
    <button
      type="button"
      className={`finding-note tone-${tone}`}
      title={finding.text}
      onClick={() => showHealth()}
    >
      {tone === "bad" ? <OctagonX /> : <TriangleAlert />}
      <strong>{[FINDING_TITLES[finding.kind], countdown(finding)].filter(Boolean).join(" · ")}</strong>
      <span className="truncate">{finding.text}</span>
      {more > 0 && <strong>+{count(more)} more</strong>}
      <ChevronRight />
    </button>
  );
}

export function StaleMark({ since }: { since: number }): ReactElement {
  return (
    <Badge tone="warning" icon={Unplug}>
      Offline. These numbers are from {age(since, useNow())}
    </Badge>
  );
}
