import { OctagonX, TriangleAlert } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import type { Hazard } from "../../../../api/generated";
import { fullStop } from "../../../../components/format";
import { LongList } from "../../../../components/LongList";
import { matcher } from "../../desk";
import { useEditor } from "../../editor";
import { toneOf } from "../words";

export function Hazards({ hazards, filter }: { hazards: Hazard[]; filter: string }): ReactElement {
  const { select } = useEditor();
  const shown = useMemo(() => {
    const matches = matcher(filter);
    return hazards.filter(({ text }) => matches(text));
  }, [hazards, filter]);
  if (shown.length === 0)
    return (
      <p className="dock-empty">{hazards.length > 0 ? "No hazard matches the filter." : "No hazards."}</p>
    );

  return (
    <LongList label="Hazards" items={shown} rowHeight={31}>
      {(hazard) => (
        <div className="dock-line">
          <button type="button" className="diagnostic" onClick={() => select(hazard.element)}>
            <HazardLine hazard={hazard} />
          </button>
        </div>
      )}
    </LongList>
  );
}

export function HazardLine({ hazard }: { hazard: Hazard }): ReactElement {
  return (
    <>
      <HazardIcon hazards={[hazard]} />
      <span className="grow">
        {fullStop(hazard.text)} <span className="muted">{hazard.advice}</span>
      </span>
    </>
  );
}

/** Stands for the worst of them. */
export function HazardIcon({ hazards }: { hazards: Hazard[] }): ReactElement {
  return toneOf(hazards) === "bad" ? (
    <OctagonX className="text-bad" role="img" aria-label="Can lose messages" />
  ) : (
    <TriangleAlert className="text-warning" role="img" aria-label="Hazard" />
  );
}
