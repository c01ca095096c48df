import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  KeyRound,
  type LucideIcon,
  Plug,
  TriangleAlert,
} from "lucide-react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { useAction } from "../../../api/action";
import { call } from "../../../api/client";
import type { ConnectionCheck, GroupSettings } from "../../../api/generated";
import { Button, Spinner } from "../../../components/Button";
import { useCommands } from "../../../components/commands";
import { TextField } from "../../../components/Field";
import { fullStop } from "../../../components/format";
import { ErrorNotice } from "../../../components/Notice";
import { keepPassword } from "../../../components/PasswordDialog";
import { same } from "../drafts/store";
import { useEditor } from "../editor";
import "./groups.css";

type Props = {
  settings: GroupSettings;
  /** The group, when these are its saved settings. Only then can a password be kept for them. */
  saved: string | null;
  /** It lives in the caller's state alone, and never in a draft. */
  password: string;
  onPassword: (password: string) => void;
  help: string;
};

const SUBJECTS: Record<ConnectionCheck["subject"], string> = {
  amqp: "AMQP",
  management: "Management",
  rights: "Rights",
  version: "Version",
};

const MARKS: Record<ConnectionCheck["outcome"], [LucideIcon, string]> = {
  passed: [CircleCheck, "text-good"],
  warning: [TriangleAlert, "text-warning"],
  failed: [CircleAlert, "text-bad"],
  skipped: [CircleDashed, "muted"],
};

export function ConnectionTest({ settings, saved, password, onPassword, help }: Props): ReactElement {
  const solution = useEditor().design.solution.id;
  const testing = useAction();
  const keeping = useAction();
  const [result, setResult] = useState<{ settings: GroupSettings; checks: ConnectionCheck[] }>();
  const place = useRef<HTMLDivElement>(null);
  const error = testing.error ?? keeping.error;

  useEffect(() => {
    if (result || error) place.current?.scrollIntoView({ block: "nearest" });
  }, [result, error]);

  async function test(): Promise<void> {
    if (testing.busy) return;
    setResult(undefined);
    keeping.clear();
    await testing.run(async () => {
      const typed = settings.local || password === "" ? undefined : password;
      setResult({ settings, ...(await call("group.test", { solution, settings, password: typed })) });
    });
  }

  async function keep(group: string): Promise<void> {
    await keepPassword({ solution, group }, password);
    onPassword("");
  }

  useCommands([
    { section: "Selection", needs: "group.test", title: "Test the connection", icon: Plug, run: test },
  ]);

  return (
    <div className="stack connection-test" ref={place}>
      {!settings.local && (
        <TextField
          needs="group.test"
          label="Password"
          type="password"
          help={help}
          value={password}
          onChange={onPassword}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            void test();
          }}
        />
      )}
      <div className="row">
        <Button needs="group.test" aria-busy={testing.busy} onClick={test}>
          {testing.busy ? <Spinner /> : <Plug />}
          Test connection
        </Button>
        {saved !== null && password !== "" && !settings.local && (
          <Button icon={KeyRound} busy={keeping.busy} onClick={() => keeping.run(() => keep(saved))}>
            Keep password
          </Button>
        )}
      </div>
      {error && <ErrorNotice error={error} />}
      {result && (
        <div role="status">
          {!same(result.settings, settings) && (
            <p className="checks-stale">The settings have changed since this test.</p>
          )}
          <ul className="checks" aria-label="Connection checks">
            {result.checks.map(({ subject, server, outcome, message, hint }) => {
              const [Icon, tone] = MARKS[outcome];
              return (
                <li key={`${subject} ${server} ${message}`}>
                  <Icon className={tone} role="img" aria-label={outcome} />
                  <div className="grow">
                    <strong>{SUBJECTS[subject]}</strong> <span className="mono muted">{server}</span>
                    <p>
                      {fullStop(message)} <span className="muted">{hint}</span>
                    </p>
                  </div>
                </li>
              );
            })}
          </ul>
        </div>
      )}
    </div>
  );
}
