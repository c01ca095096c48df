import { Plug, Send } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Target } from "../../api/client";
import type { Party } from "../../api/generated";
import { Button, Spinner } from "../../components/Button";
import { type Command, perform, useCommands } from "../../components/commands";
import { counted, sentence } from "../../components/format";
import { Keys } from "../../components/Keys";
import { ErrorNotice, Notice } from "../../components/Notice";
import { Page } from "../../components/Page";
import { ErrorState, LoadingState, Remedy } from "../../components/State";
import { ArrivalPane } from "./ArrivalPane";
import type { Picked } from "./Arrivals";
import { ClientColumn } from "./ClientColumn";
import { useConnecting } from "./Connecting";
import { useClients, useOpenElsewhere } from "./clients";
import { NoClients } from "./NoClients";
import { PartyOffers, roleOf } from "./PartyOffers";
import "./test.css";

type Props = {
  target: Target;
  guard: string | null;
  parties: Party[];
  onShowDesign: () => void;
  onShowDeploy: () => void;
  onShowFailed: (party: string | null) => void;
  onShowGroup: (target: Target) => void;
};

export function TestPage(props: Props): ReactElement {
  const { target, guard, onShowDesign, onShowDeploy, onShowFailed, onShowGroup } = props;
  const { data, error, retry } = useClients(target, 500);
  const connecting = useConnecting(target, guard, onShowDeploy);
  const elsewhere = useOpenElsewhere(target);
  const [picked, setPicked] = useState<Picked | null>(null);
  const clients = data?.clients ?? [];
  const isOpen = (name: string): boolean => clients.some(({ party }) => party === name);
  if (picked && !isOpen(picked.party)) setPicked(null);

  const parties = props.parties.filter(({ groups }) => groups.length === 0 || groups.includes(target.group));
  const others = parties.filter(({ name }) => !isOpen(name));
  const choices = others.map(
    (party): Command => ({
      section: "Parties",
      title: party.name,
      note: roleOf(party),
      icon: Plug,
      run: () => connecting.connect(party.name),
    }),
  );
  const choose: Command = {
    section: "Test",
    needs: "client.open",
    title: "Connect as a party…",
    icon: Plug,
    keys: ["c"],
    disabled: choices.length === 0,
    ask: () => ({ prompt: "Connect as which party?", choices }),
  };
  useCommands([
    choose,
    // For the help sheet. Each composer takes the key itself, so that it can never send as another party.
    {
      section: "Test",
      title: "Send the message being written",
      icon: Send,
      keys: ["mod+enter"],
      disabled: true,
      run: () => undefined,
    },
  ]);

  const tools = (
    <>
      <span className="grow truncate muted">
        {clients.length > 0 && `${counted(clients.length, "client")} in ${target.group}`}
      </span>
      {connecting.party !== null && (
        <span className="row muted" role="status">
          <Spinner /> Connecting as {connecting.party}
        </span>
      )}
      <Button needs="client.open" icon={Plug} disabled={choose.disabled} onClick={() => perform(choose)}>
        Connect as… <Keys chord="c" />
      </Button>
    </>
  );

  function body(): ReactElement {
    if (!data) {
      return error ? (
        <ErrorState error={error} target={target} onRetry={retry} />
      ) : (
        <LoadingState>Looking for open clients</LoadingState>
      );
    }
    if (clients.length === 0) {
      return (
        <NoClients
          target={target}
          parties={parties}
          onConnect={connecting.connect}
          onShowDesign={onShowDesign}
        />
      );
    }
    const [arrival, another] = picked?.arrivals ?? [];
    return (
      <div className="test-panes">
        <div className="clients">
          {clients.map((client) => (
            <ClientColumn
              key={client.party}
              target={target}
              client={client}
              isNew={client.party === connecting.newest}
              picked={picked?.party === client.party ? picked : null}
              onPick={setPicked}
              onShowFailed={onShowFailed}
            />
          ))}
          {clients.length === 1 && others.length > 0 && !picked && (
            <div className="another-client">
              <p className="muted">Connect another party beside it</p>
              <PartyOffers parties={others} onConnect={connecting.connect} />
            </div>
          )}
        </div>
        {picked && arrival && !another && (
          <ArrivalPane party={picked.party} arrival={arrival} onClose={() => setPicked(null)} />
        )}
      </div>
    );
  }

  return (
    <Page title="Test" tools={tools}>
      {data && error && (
        <ErrorNotice
          error={{ ...error, message: "These numbers are no longer live", hint: sentence(error) }}
          actions={<Remedy error={error} target={target} onRetry={retry} />}
        />
      )}
      {elsewhere.map(({ target: other, open, receiving }) => {
        const place = other.solution === target.solution ? other.group : `${other.solution} / ${other.group}`;
        return (
          <Notice
            key={place}
            tone={receiving > 0 ? "warning" : "neutral"}
            title={`${counted(receiving || open, "client is", "clients are")} still ${receiving > 0 ? "receiving" : "connected"} in ${place}`}
            actions={<Button onClick={() => onShowGroup(other)}>Go there</Button>}
          />
        );
      })}
      {connecting.view}
      {body()}
    </Page>
  );
}
