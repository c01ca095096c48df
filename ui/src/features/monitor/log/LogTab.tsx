import { ArrowDownToLine, Copy, Pause, ScrollText, SearchX } from "lucide-react";
import { type ReactElement, useState } from "react";
import { refreshBroker } from "../../../api/broker";
import type { Target } from "../../../api/client";
import type { LogLevel, LogLine } from "../../../api/generated";
import { Button } from "../../../components/Button";
import { SearchInput, Select } from "../../../components/Field";
import { count, counted, fullStop } from "../../../components/format";
import { ErrorNotice, Notice } from "../../../components/Notice";
import { EmptyState, ErrorState, LoadingState, Remedy } from "../../../components/State";
import { copyText } from "../../../components/Toasts";
import { useSettled } from "../../../components/time";
import { LogLines } from "./LogLines";
import { useTail } from "./tail";
import "./log.css";

const LEVELS: Record<LogLevel, string> = {
  debug: "Every level",
  info: "Info and worse",
  notice: "Notices and worse",
  warning: "Warnings and worse",
  error: "Errors and worse",
  critical: "Critical only",
};

export function LogTab({ target }: { target: Target }): ReactElement {
  const [typed, setTyped] = useState("");
  const [level, setLevel] = useState<LogLevel>("debug");
  const { log, asked, error } = useTail(target, useSettled(typed.trim()), level);
  const search = asked?.search ?? "";
  // The log is still read during a pause, as the engine stops listening when nobody asks.
  const [paused, setPaused] = useState<LogLine[] | null>(null);
  const lines = paused ?? log?.lines ?? [];
  const newest = lines.at(-1)?.number ?? -1;
  const missed = log?.lines.filter(({ number }) => number > newest).length ?? 0;
  const isNarrowed = search !== "" || asked?.level !== "debug";

  function narrow(text: string, least: LogLevel): void {
    setTyped(text);
    setLevel(least);
    setPaused(null);
  }

  if (error?.code === "unsupported") {
    return (
      <EmptyState icon={ScrollText} title="There is no log">
        {fullStop(error.message)}
      </EmptyState>
    );
  }
  if (!log) {
    return error ? (
      <ErrorState error={error} target={target} onRetry={refreshBroker} />
    ) : (
      <LoadingState>Listening to the log of {target.group}</LoadingState>
    );
  }
  if (log.enabled === false && log.last === 0) {
    return (
      <EmptyState icon={ScrollText} title="The broker does not share its log">
        <span className="log-how">{log.how}</span>
      </EmptyState>
    );
  }

  function body(): ReactElement {
    if (lines.length > 0) {
      return <LogLines {...{ lines, search }} following={!paused} onLeave={() => setPaused(lines)} />;
    }
    if (isNarrowed) {
      const clear = <Button onClick={() => narrow("", "debug")}>Show every line</Button>;
      return <EmptyState icon={SearchX} title="No line matches" actions={clear} />;
    }
    return (
      <EmptyState icon={ScrollText} title="No lines yet">
        {!error &&
          "Lines appear as the broker writes them. Those from before this tab was opened stay in its files."}
      </EmptyState>
    );
  }

  return (
    <div className="page">
      <div className="log-bar">
        <SearchInput label="Search the log" value={typed} onChange={(text) => narrow(text, level)} />
        <Select aria-label="Level" value={level} onChange={(least) => narrow(typed, least as LogLevel)}>
          {Object.entries(LEVELS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        <span className="grow" />
        <Button
          icon={Copy}
          disabled={lines.length === 0}
          onClick={() => copyText(lines.map(asText).join("\n"), counted(lines.length, "line"))}
        >
          Copy
        </Button>
        <Button icon={paused ? ArrowDownToLine : Pause} onClick={() => setPaused(paused ? null : lines)}>
          {paused ? "Follow" : "Pause"}
        </Button>
      </div>
      {error && (
        <ErrorNotice
          error={error}
          actions={<Remedy error={error} target={target} onRetry={refreshBroker} />}
        />
      )}
      {log.how && log.last === 0 && (
        <Notice tone="neutral" title="It is not known whether the broker shares its log">
          <p className="log-how">{log.how}</p>
        </Notice>
      )}
      {body()}
      <footer className="grid-footer">
        <span>{counted(lines.length, isNarrowed ? "matching line" : "line")}</span>
        <span className="grow" />
        <span className="row">
          <span className={`dot tone-${error ? "warning" : paused ? "neutral" : "good"}`} />
          {error ? "Not being read" : paused ? `Paused, with ${count(missed)} new` : "Following"}
        </span>
      </footer>
    </div>
  );
}

function asText({ at, level, node, text }: LogLine): string {
  return [new Date(at).toISOString(), `[${level}]`, node, text].filter(Boolean).join(" ");
}
