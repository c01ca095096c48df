import { Pause, Play } from "lucide-react";
import { type ReactElement, useState } from "react";
import { call } from "../api/client";
import { remember, useReading } from "../api/readings";
import { Button } from "../components/Button";
import { toastError } from "../components/Toasts";

export function DemoTraffic(): ReactElement | undefined {
  const { data } = useReading("demo.traffic", {}, { every: 5000 });
  const [busy, setBusy] = useState(false);

  async function turn(on: boolean): Promise<void> {
    setBusy(true);
    await call("demo.traffic", { on }).then((traffic) => remember("demo.traffic", {}, traffic), toastError);
    setBusy(false);
  }

  return (
    data && (
      <Button tone="quiet" icon={data.running ? Pause : Play} busy={busy} onClick={() => turn(!data.running)}>
        {data.running ? "Pause demo traffic" : "Resume demo traffic"}
      </Button>
    )
  );
}
