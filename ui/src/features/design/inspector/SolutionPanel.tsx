import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import type { Party, Solution } from "../../../api/generated";
import { IconButton } from "../../../components/Button";
import { counted } from "../../../components/format";
import type { Addable } from "../AddDialog";
import { Unsaved } from "../drafts/Unsaved";
import { Identity } from "./Identity";
import { PlainObjects } from "./PlainObjects";
import { Links, Section } from "./Section";

type Props = { solution: Solution; onAdd: (kind: Addable) => void };

export function SolutionPanel({ solution, onAdd }: Props): ReactElement {
  const add = (kind: Addable): ReactElement => (
    <IconButton icon={Plus} label={`New ${kind}`} onClick={() => onAdd(kind)} />
  );
  const topics = solution.topics.map(({ name, subtopics }) => ({
    name,
    note: subtopics.length > 0 ? counted(subtopics.length, "subtopic") : undefined,
  }));
  const parties = solution.parties.map((party) => ({ name: party.name, note: role(party) }));
  const groups = solution.groups.map(({ name, settings }) => ({
    name,
    note: settings.local ? "this computer" : settings.servers[0]?.host,
  }));

  return (
    <>
      <Identity element={{ kind: "solution" }} />
      <Unsaved />
      {solution.topics.length === 0 && <PlainObjects plain={solution.plain} />}
      <Section title="Topics" action={add("topic")}>
        <Links kind="topic" links={topics} empty="None yet. A topic is a kind of message." />
      </Section>
      <Section title="Parties" action={add("party")}>
        <Links kind="party" links={parties} empty="None yet. A party is an application." />
      </Section>
      <Section title="Conditions" action={add("condition")}>
        <Links
          kind="condition"
          links={solution.conditions}
          empty="None yet. A condition picks messages by what is in them."
        />
      </Section>
      {solution.topics.length > 0 && <PlainObjects plain={solution.plain} />}
      <Section title="Deployment groups" action={add("group")}>
        <Links kind="group" links={groups} empty="None yet. A group says which broker to deploy to." />
      </Section>
      {solution.groups.length > 1 && (
        <Section title="Links" action={add("link")}>
          <Links
            kind="link"
            links={solution.links.map(({ name, from, to }) => ({ name, note: `${from} to ${to}` }))}
            empty="None yet. A link forwards topics from one group to another."
          />
        </Section>
      )}
      <Section title="Id">
        <p className="section-note">
          <span className="mono">{solution.id}</span> marks this solution's objects on a broker, so it stays
          when the solution is renamed.
        </p>
      </Section>
    </>
  );
}

function role({ send, receive }: Party): string {
  return [send.length > 0 && "sends", receive.length > 0 && "receives"].filter(Boolean).join(", ");
}
