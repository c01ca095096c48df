import { type ReactElement, useEffect, useEffectEvent, useRef } from "react";
import { call } from "../../api/client";
import { useJob } from "../../api/jobs";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { JobProgress } from "../../components/JobProgress";
import { ErrorNotice } from "../../components/Notice";
import type { WayProps } from "./StartDialog";

export function DemoDialog({ onOpened, onClose }: WayProps): ReactElement {
  const demo = useJob<void>("demo");
  const begun = useRef(false);

  function start(): void {
    void demo.start("Preparing the demo", async (job) => {
      await onOpened({ ...(await call("demo.start", { job })), view: "design" });
      onClose();
    });
  }

  function cancel(): void {
    demo.cancel();
    onClose();
  }

  const begin = useEffectEvent(start);
  useEffect(() => {
    if (!begun.current) begin();
    begun.current = true;
  }, []);

  return (
    <Dialog
      title="Starting the demo"
      description="Harebell starts a private RabbitMQ on this computer, deploys a small shop to it and sends it orders."
      onClose={cancel}
    >
      <div className="dialog-body demo-progress">
        {demo.progress && <JobProgress progress={demo.progress} onCancel={cancel} />}
        {demo.error && <ErrorNotice error={demo.error} />}
      </div>
      {!demo.progress && (
        <footer>
          <Button onClick={onClose}>Close</Button>
          <Button tone="primary" onClick={start}>
            Try again
          </Button>
        </footer>
      )}
    </Dialog>
  );
}
