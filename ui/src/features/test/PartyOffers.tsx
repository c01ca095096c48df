import type { ReactElement } from "react";
import type { Party } from "../../api/generated";
import { Button } from "../../components/Button";
import { counted } from "../../components/format";

type Props = { parties: Party[]; onConnect: (party: string) => void };

const MOST_OFFERED = 9;

export function PartyOffers({ parties, onConnect }: Props): ReactElement {
  const more = parties.length - MOST_OFFERED;
  return (
    <div className="party-offers">
      {parties.slice(0, MOST_OFFERED).map((party) => (
        <Button
          key={party.name}
          aria-label={`Connect as ${party.name}: ${roleOf(party)}`}
          onClick={() => onConnect(party.name)}
        >
          <span className="truncate">{party.name}</span> <span className="muted">{roleOf(party)}</span>
        </Button>
      ))}
      {more > 0 && (
        <p className="muted">“Connect as…” finds {counted(more, "more party", "more parties")}.</p>
      )}
    </div>
  );
}

export function roleOf({ send, receive }: Party): string {
  if (send.length > 0) return receive.length > 0 ? "Sends and receives" : "Sends";
  return receive.length > 0 ? "Receives" : "Has no topics";
}
