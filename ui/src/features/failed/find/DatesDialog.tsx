import { type ReactElement, useState } from "react";
import type { FailedFilter } from "../../../api/generated";
import { FormDialog } from "../../../components/Dialog";
import { TextField } from "../../../components/Field";
import { parseTime, timeText } from "./localTime";

type Props = { filter: FailedFilter; onChange: (change: FailedFilter) => void; onClose: () => void };

export function DatesDialog({ filter, onChange, onClose }: Props): ReactElement {
  const [from, setFrom] = useState(timeText(filter.since));
  const [to, setTo] = useState(timeText(filter.until));
  const [since, until] = [parseTime(from), parseTime(to)];
  const isBackwards = since !== undefined && until !== undefined && until <= since;
  const example = `${timeText(Date.now()).slice(0, 13)}:00`;
  const problem = (text: string): string | undefined =>
    Number.isNaN(parseTime(text)) ? `Write it as ${example}.` : undefined;
  return (
    <FormDialog
      title="Failed between"
      description="In this computer's time zone. Either may be left empty."
      action="Apply"
      ready={!problem(from) && !problem(to) && !isBackwards}
      onSubmit={() => void onChange({ since, until })}
      onClose={onClose}
    >
      <div className="field-pair">
        <TextField label="From" placeholder={example} error={problem(from)} value={from} onChange={setFrom} />
        <TextField
          label="Before"
          error={isBackwards ? "This must be the later time." : problem(to)}
          value={to}
          onChange={setTo}
        />
      </div>
    </FormDialog>
  );
}
