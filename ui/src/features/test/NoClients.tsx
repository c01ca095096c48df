import { FlaskConical } from "lucide-react";
import type { ReactElement } from "react";
import { refreshBroker, useStatus } from "../../api/broker";
import type { Target } from "../../api/client";
import type { Party } from "../../api/generated";
import { Button } from "../../components/Button";
import { EmptyState, ErrorState } from "../../components/State";
import { PartyOffers } from "./PartyOffers";

type Props = {
  target: Target;
  parties: Party[];
  onConnect: (party: string) => void;
  onShowDesign: () => void;
};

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

  return (
    <EmptyState
      icon={FlaskConical}
      tone="accent"
      title="Connect as a party"
      actions={<PartyOffers parties={parties} onConnect={onConnect} />}
    >
      Send and receive in {target.group} as its application would, with its rights, conditions and retries.
      Connect several to watch them side by side.
    </EmptyState>
  );
}
