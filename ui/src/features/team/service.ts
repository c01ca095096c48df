import { useEffect, useState } from "react";
import { transport } from "../../api/client";

/** The service's host, as a user knows it. */
export function useService(): string {
  const [host, setHost] = useState("");
  useEffect(() => void transport.service().then((url) => url && setHost(new URL(url).host)), []);
  return host;
}
