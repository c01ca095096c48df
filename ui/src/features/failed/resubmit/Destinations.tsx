import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { ResubmitDestination } from "../../../api/generated";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { count, fullStop } from "../../../components/format";
import { useIsMissing } from "./queues";

type Props = {
  /** The group that they go to. */
  target: Target;
  destinations: ResubmitDestination[];
  total: number;
  onRedirect?: (from: string) => void;
};

/** Where the messages go, and how many to each place. */
export function Destinations({ target, destinations, total, onRedirect }: Props): ReactElement {
  const isMissing = useIsMissing(target);
  const others = total - destinations.reduce((sum, to) => sum + to.count, 0);
  return (
    <ul className="tally destinations" aria-label="Destinations">
      {destinations.map((to) => {
        const { queues, exchange, problem, candidates, redirected_from } = to;
        const missing = queues.filter(isMissing);
        return (
          <li key={JSON.stringify(to)}>
            <div className="grow">
              <p className="destination">
                {problem ? (
                  <span className="text-warning">
                    No destination: {to.count === 1 ? "it stays" : "they stay"} here
                  </span>
                ) : (
                  <span className="mono">{queues.join(", ") || exchange || "The default exchange"}</span>
                )}
                {exchange !== null && <Badge>Exchange</Badge>}
                {to.is_inferred && !problem && <Badge tone="warning">Inferred</Badge>}
                {redirected_from && <Badge tone="accent">Redirected</Badge>}
              </p>
              {problem && <p>{fullStop(problem)}</p>}
              {problem && candidates.length > 0 && <p>Candidates: {candidates.join(", ")}</p>}
              {to.is_inferred && !problem && (
                <p>The failure does not name its queue. Check that this is the one.</p>
              )}
              {redirected_from && <p>In place of {redirected_from}</p>}
              {missing.length > 0 && (
                <p className="text-warning">
                  The broker has no {queues.length === 1 ? "such queue" : missing.join(" or ")}, so{" "}
                  {missing.length === queues.length
                    ? "nothing would be sent."
                    : "only the rest would get a copy."}
                </p>
              )}
            </div>
            {onRedirect && missing[0] !== undefined && (
              <Button
                className="button plain small"
                onClick={() => onRedirect(redirected_from ?? (missing[0] as string))}
              >
                Redirect…
              </Button>
            )}
            <strong>{count(to.count)}</strong>
          </li>
        );
      })}
      {others > 0 && (
        <li>
          <span className="muted">Other destinations</span>
          <strong>{count(others)}</strong>
        </li>
      )}
    </ul>
  );
}
