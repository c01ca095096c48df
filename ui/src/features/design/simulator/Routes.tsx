import { ChevronRight } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { PartyRoute, Routing } from "../../../api/generated";
import { Badge, type Tone } from "../../../components/Badge";
import { Input } from "../../../components/Field";
import { count } from "../../../components/format";
import { LongList } from "../../../components/LongList";
import { VerdictMark, VerdictRows } from "../conditions/Verdict";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import { jumpTo } from "../inspector/jump";

const OUTCOMES: Record<PartyRoute["outcome"], [Tone, receiver: string, sender: string]> = {
  passes: ["good", "Gets it", "Sends it"],
  filtered: ["warning", "Filtered out", "Refused"],
  fails: ["bad", "Fails", "Fails"],
  unsubscribed: ["neutral", "No match", "Refused"],
  absent: ["neutral", "Not in group", "Not in group"],
  not_sent: ["neutral", "Not sent", "Not sent"],
};

type Line = { route: PartyRoute; direction: "send" | "receive" };

const FILTERED_FROM = 20;

/** Every party, with the pattern or the condition row that decided for it. */
export function Routes({ routing: { sender, parties, links } }: { routing: Routing }): ReactElement {
  const { id } = useEditor().design.solution;
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [filter, setFilter] = useState("");
  const lines = useMemo(() => {
    const all: Line[] = parties.map((route) => ({ route, direction: "receive" }));
    if (sender) all.unshift({ route: sender, direction: "send" });
    return all.filter(({ route }) => route.party.toLowerCase().includes(filter.trim().toLowerCase()));
  }, [sender, parties, filter]);

  function line({ route: { party, outcome, reason, subscriptions }, direction }: Line): ReactElement {
    const [tone, ...words] = OUTCOMES[outcome];
    const key = `${direction} ${party}`;
    const isOpen = toggled[key] ?? false;
    const show = (field: string): void => jumpTo(id, { kind: "party", name: party }, field);
    return (
      <>
        <button
          type="button"
          className="route"
          aria-expanded={isOpen}
          onClick={() => setToggled({ ...toggled, [key]: !isOpen })}
        >
          <ChevronRight />
          <span className="grow">
            <strong>{party}</strong> <span className="muted">{reason}</span>
          </span>
          <Badge tone={direction === "send" && outcome !== "passes" ? "bad" : tone}>
            {words[direction === "send" ? 1 : 0]}
          </Badge>
        </button>
        {isOpen && (
          <div className="route-details">
            {subscriptions.map(({ index, pattern, matches, condition, rows }) => (
              <div key={index}>
                <p className="row">
                  <VerdictMark verdict={matches ? "holds" : "fails"} />
                  <button type="button" className="link mono" onClick={() => show(`${direction}.${index}`)}>
                    {pattern}
                  </button>
                  <span className="muted truncate">
                    {matches ? "matches" : "does not match"}
                    {matches && condition && `, if ${condition}`}
                  </span>
                </p>
                <VerdictRows rows={rows} />
              </div>
            ))}
            {subscriptions.length === 0 && (
              <button type="button" className="link" onClick={() => show(direction)}>
                Show what {party} {direction}s
              </button>
            )}
          </div>
        )}
      </>
    );
  }

  return (
    <>
      {(parties.length >= FILTERED_FROM || filter !== "") && (
        <Input
          aria-label="Filter parties"
          placeholder={`Filter ${count(parties.length)} parties`}
          value={filter}
          onChange={setFilter}
        />
      )}
      {links.length > 0 && (
        <ul className="route-links" aria-label="Links taken">
          {links.map(({ link, from, to, pattern, repeats }) => (
            <li key={link}>
              <button
                type="button"
                className="route"
                onClick={() => jumpTo(id, { kind: "link", name: link }, null)}
              >
                <ELEMENT_ICONS.link />
                <span className="grow">
                  <strong>{link}</strong>{" "}
                  <span className="muted">
                    {pattern} matches, so it goes from {from} to {to}
                  </span>
                </span>
                <Badge tone={repeats ? "warning" : "good"}>{repeats ? "Second copy" : "Carries it"}</Badge>
              </button>
            </li>
          ))}
        </ul>
      )}
      <LongList label="Parties" items={lines} rowHeight={32}>
        {line}
      </LongList>
    </>
  );
}
