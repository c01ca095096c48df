import { type ReactElement, useState } from "react";
import { refreshBroker, useHealth } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { Endpoint } from "../../../api/generated";
import { SearchInput } from "../../../components/Field";
import { Segmented } from "../../../components/Segmented";
import { ErrorState, LoadingState } from "../../../components/State";
import { EndpointPane } from "./EndpointPane";
import { EndpointTable } from "./EndpointTable";
import { RecentEvents } from "./Events";
import { endpointKey } from "./endpoints";
import { Findings } from "./Findings";
import { LinkList } from "./LinkList";
import { useLastOnline } from "./lastOnline";
import { Verdict } from "./Verdict";
import "./health.css";

type Props = {
  target: Target;
  guard: string | null;
  endpoint: Endpoint | null;
  onEndpoint: (endpoint: Endpoint | null) => void;
};

export function HealthTab({ target, guard, endpoint, onEndpoint }: Props): ReactElement {
  const { data: health, error } = useHealth(target);
  const trouble = error ?? health?.offline?.error;
  const isStale = trouble !== undefined;
  const { endpoints, readAt } = useLastOnline(health, isStale);
  const [list, setList] = useState<"endpoints" | "events">("endpoints");
  const [filter, setFilter] = useState("");

  if (!health) {
    return error ? (
      <ErrorState error={error} target={target} onRetry={refreshBroker} />
    ) : (
      <LoadingState>Reading the health of {target.group}</LoadingState>
    );
  }
  return (
    <div className="health">
      <div className="health-main">
        <Verdict target={target} health={health} error={error} />
        {!isStale && <Findings {...{ target, guard, health, onEndpoint }} />}
        {!isStale && health.links.length > 0 && <LinkList links={health.links} />}
        <div className="health-bar">
          <Segmented
            label="List"
            value={list}
            options={[
              { value: "endpoints", label: "Endpoints" },
              { value: "events", label: "Recent events" },
            ]}
            onChange={setList}
          />
          <SearchInput label={`Filter ${list}`} value={filter} onChange={setFilter} />
        </div>
        {list === "events" ? (
          <RecentEvents {...{ target, filter, onEndpoint }} />
        ) : (
          <EndpointTable {...{ endpoints, trouble, readAt, filter, endpoint, onEndpoint }} />
        )}
      </div>
      {endpoint && <EndpointPane key={endpointKey(endpoint)} {...{ target, guard, endpoint, onEndpoint }} />}
    </div>
  );
}
