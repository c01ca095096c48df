import { FlaskConical } from "lucide-react";
import type { ReactElement } from "react";
import { refreshBroker, useStatus } from "../../api/broker";
import type { Target } from "../../api/client";
import type { Party } from "../../api/generated";
import { Button } from "../../components/Button";
import { counted } from "../../components/format";
import { EmptyState, ErrorState } from "../../components/State";

type Props = {
  target: Target;
  parties: Party[];
  onConnect: (party: string) => void;
  onShowDesign: () => void;
};

const MOST_OFFERED = 9;

export function NoClients({ target, parties, onConnect, onShowDesign }: Props): ReactElement {
  const { error } = useStatus(target);
  if (error) return <ErrorState error={error} target={target} onRetry={refreshBroker} />;
  if (parties.length === 0) {
    return (
      <EmptyState
        icon={FlaskConical}
        title={`${target.group} has no parties`}
        actions={<Button onClick={onShowDesign}>Open Design</Button>}
      >
        A test client sends and receives as a party of the design.
      </EmptyState>
    );
  }

  const more = parties.length - MOST_OFFERED;
  const offers = (
    <div className="party-offers">
      {parties.slice(0, MOST_OFFERED).map((party) => (
        <Button
          key={party.name}
          aria-label={`Connect as ${party.name}`}
          onClick={() => onConnect(party.name)}
        >
          <span className="truncate">{party.name}</span>
          <span className="muted">{roleOf(party)}</span>
        </Button>
      ))}
      {more > 0 && (
        <p className="muted">“Connect as…” finds {counted(more, "more party", "more parties")}.</p>
      )}
    </div>
  );
  return (
    <EmptyState icon={FlaskConical} tone="accent" title="Connect as a party" actions={offers}>
      Send and receive in {target.group} as its application would, with its rights, conditions and retries.
      Connect several to watch them side by side.
    </EmptyState>
  );
}

export function roleOf({ send, receive }: Party): string {
  if (send.length > 0) return receive.length > 0 ? "Sends and receives" : "Sends";
  return receive.length > 0 ? "Receives" : "Has no topics";
}
