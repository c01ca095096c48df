import type { ReactElement } from "react";
import type { Target } from "../../../api/client";
import type { Endpoint, Exchanges } from "../../../api/generated";
import type { Reading } from "../../../api/readings";
import { Badge } from "../../../components/Badge";
import { HealthBadge } from "../../../components/HealthBadge";
import { Charts } from "../charts/Charts";
import { chartsOf, entityName, numbersOf } from "../charts/catalogue";
import { Detail, Gone, Trouble } from "../Detail";
import { showTab } from "../desk";
import { Stale } from "../freshness";
import { EndpointActivity } from "../health/EndpointActivity";
import { seedOf } from "./columns";

type Props = { target: Target; guard: string | null; name: string; reading: Reading<Exchanges> };

export function ExchangePage({ target, guard, name, reading }: Props): ReactElement {
  const exchange = reading.data?.exchanges.find((it) => it.name === name);
  const seed = exchange ? seedOf(exchange) : { source: "exchange" as const, entity: name };
  const endpoint: Endpoint = seed.topic ? { kind: "topic", name: seed.topic } : { kind: "exchange", name };
  return (
    <Detail
      parent="Exchanges"
      name={entityName("exchange", name)}
      seed={seed}
      onBack={() => showTab(target, "exchanges")}
      badges={
        exchange && (
          <>
            <HealthBadge state={reading.error ? "unknown" : exchange.health} />
            <Badge>
              {exchange.kind}, {exchange.durable ? "durable" : "transient"}
            </Badge>
            {exchange.dead_letters && <Badge>Dead letters of {exchange.topic}</Badge>}
          </>
        )
      }
      notice={
        !exchange && !reading.error ? <Gone source="exchange" /> : <Stale target={target} reading={reading} />
      }
    >
      {exchange && <Trouble target={target} endpoint={endpoint} />}
      <Charts target={target} charts={chartsOf("exchange", name)} present={numbersOf(exchange)} seed={seed} />
      {exchange && <EndpointActivity target={target} guard={guard} endpoint={endpoint} />}
    </Detail>
  );
}
