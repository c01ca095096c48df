import { Tabs } from "@base-ui/react/tabs";
import { CircleCheck } from "lucide-react";
import { type ReactElement, useMemo, useState } from "react";
import type { Target } from "../../../../api/client";
import { Badge } from "../../../../components/Badge";
import { Input } from "../../../../components/Field";
import { count } from "../../../../components/format";
import { FILTERED_FROM } from "../../dock/Dock";
import { DockFrame } from "../../dock/DockFrame";
import { useProblems } from "../../dock/diagnostics";
import { Problems, ProblemsTab } from "../../dock/Problems";
import { useEditor } from "../../editor";
import type { Selected } from "../../selection";
import { type Tab, useObjectDock } from "../desk";
import type { Estate } from "../estate";
import type { Trace } from "../trace";
import { toneOf } from "../words";
import { Deletions, deletionsOf } from "./Deletions";
import { Hazards } from "./Hazards";
import { Policies } from "./Policies";
import { Tracer } from "./Tracer";

type Props = { estate: Estate; target: Target | null; trace: Trace; selected: Selected };

export function ObjectDock({ estate, target, trace, selected }: Props): ReactElement {
  const { plain } = useEditor().design.solution;
  const { hazards, policies } = estate.graph;
  const live = estate.broker !== null;
  const dock = useObjectDock();
  const problems = useProblems(live ? null : target);
  const deletions = useMemo(() => (live ? [] : deletionsOf(plain, estate.graph)), [live, plain, estate]);
  const [filter, setFilter] = useState("");

  const isGone = (dock.tab === "problems" && live) || (dock.tab === "deletions" && deletions.length === 0);
  const tab = isGone ? "hazards" : dock.tab;
  const lengths: Partial<Record<Tab, number>> = {
    hazards: hazards.length,
    problems: problems.list.length,
    policies: policies.length,
  };
  // Once there has been a hazard the panel stays, or the cards would move under the pointer as they come and go.
  const [hadHazards, setHadHazards] = useState(false);
  if (hazards.length > 0 && !hadHazards) setHadHazards(true);
  const bare = tab === "hazards" && !hadHazards;
  const isFiltered = tab in lengths && ((lengths[tab] ?? 0) >= FILTERED_FROM || filter !== "");

  const tabs = (
    <>
      <Tabs.Tab value="hazards">
        Hazards
        {hazards.length > 0 ? (
          <Badge tone={toneOf(hazards)}>{count(hazards.length)}</Badge>
        ) : (
          <CircleCheck className="text-good" role="img" aria-label="None" />
        )}
      </Tabs.Tab>
      {!live && <ProblemsTab list={problems.list} />}
      <Tabs.Tab value="policies">
        Policies {policies.length > 0 && <Badge>{count(policies.length)}</Badge>}
      </Tabs.Tab>
      <Tabs.Tab value="simulator">Simulator</Tabs.Tab>
      {deletions.length > 0 && (
        <Tabs.Tab value="deletions">
          To delete <Badge>{count(deletions.length)}</Badge>
        </Tabs.Tab>
      )}
    </>
  );
  const tools = (
    <>
      <span className="grow dock-status">{bare && "No hazards."}</span>
      {dock.open && isFiltered && (
        <Input aria-label={`Filter ${tab}`} placeholder="Filter" value={filter} onChange={setFilter} />
      )}
    </>
  );

  return (
    <DockFrame {...dock} {...{ tab, bare, tabs, tools }} onChange={useObjectDock.setState}>
      {tab === "hazards" && !bare && <Hazards hazards={hazards} filter={filter} />}
      {tab === "problems" && <Problems {...problems} filter={filter} bare={false} />}
      {tab === "policies" && <Policies estate={estate} filter={filter} selected={selected.element} />}
      {tab === "simulator" && <Tracer estate={estate} {...trace} />}
      {tab === "deletions" && <Deletions deletions={deletions} />}
    </DockFrame>
  );
}
