import { useMemo, useState } from "react";
import type { EndpointHealth, Health } from "../../../api/generated";

type Endpoints = { endpoints: EndpointHealth[]; readAt: number | null };

/** Keeps the last figures on screen while the broker does not answer. The states are then no longer known. */
export function useLastOnline(health: Health | undefined, isStale: boolean): Endpoints {
  const [last, setLast] = useState<Health>();
  if (health && !isStale && health !== last) setLast(health);
  const source = last ?? health;

  return useMemo(() => {
    const endpoints = source?.endpoints ?? [];
    return {
      endpoints: isStale ? endpoints.map((it) => ({ ...it, state: "unknown", reason: "" })) : endpoints,
      readAt: last?.observed_at ?? null,
    };
  }, [source, last, isStale]);
}
