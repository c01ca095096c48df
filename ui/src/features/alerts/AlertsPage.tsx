import { Plus, Redo2, Undo2 } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import type { Target } from "../../api/client";
import type { Alerts } from "../../api/generated";
import { useIsUser, useMay } from "../../api/rights";
import { Button } from "../../components/Button";
import { useCommands } from "../../components/commands";
import { SearchInput } from "../../components/Field";
import { ErrorNotice } from "../../components/Notice";
import { Page } from "../../components/Page";
import { Segmented } from "../../components/Segmented";
import { ErrorState, LoadingState, Remedy } from "../../components/State";
import { ChannelDialog } from "./channels/ChannelDialog";
import { ChannelsTab } from "./channels/ChannelsTab";
import { arrange, showForm, type Tab, useDesk } from "./desk";
import type { Editor } from "./editing";
import { FiringTab } from "./firing/FiringTab";
import { MineTab } from "./mine/MineTab";
import { MonitoringSwitch, Notices } from "./Notices";
import { useAlerts } from "./readings";
import { RANGES, ReportTab } from "./report/ReportTab";
import { RuleDialog } from "./rules/RuleDialog";
import { RulesTab } from "./rules/RulesTab";
import "./alerts.css";

type Props = { target: Target; editor: Editor; onShowDrift: () => void };

export function AlertsPage({ target, editor, onShowDrift }: Props): ReactElement {
  const { tab, form, search } = useDesk(target);
  const { data, error, retry } = useAlerts(target, editor.design.revision);
  const [ruleSearch, setRuleSearch] = useState("");
  const [range, setRange] = useState("86400");
  const isUser = useIsUser();
  const isPrivate = !useMay("design") || tab === "mine";
  const newRule = (): void => showForm(target, { kind: "alert", isPrivate });
  const newChannel = (): void => showForm(target, { kind: "channel" });
  const closeForm = (): void => arrange(target, { form: null });
  // Left in place, the search would hide alerts from the next visit.
  useEffect(() => () => arrange(target, { search: "" }), [target]);

  const edits = tab === "rules" || tab === "channels";
  useCommands([
    { section: "Alerts", title: "New alert rule…", icon: Plus, run: newRule },
    { section: "Alerts", needs: "channel.check", title: "New channel…", icon: Plus, run: newChannel },
    {
      section: "History",
      title: "Undo",
      icon: Undo2,
      keys: ["mod+z"],
      disabled: !edits,
      run: () => editor.travel("undo"),
    },
    {
      section: "History",
      title: "Redo",
      icon: Redo2,
      keys: ["mod+shift+z", "mod+y"],
      disabled: !edits,
      run: () => editor.travel("redo"),
    },
  ]);

  function body(alerts: Alerts): ReactElement {
    switch (tab) {
      case "firing":
        return <FiringTab {...{ target, editor, alerts, onShowDrift }} />;
      case "rules":
        return <RulesTab {...{ target, editor, alerts }} search={ruleSearch} />;
      case "mine":
        return <MineTab target={target} alerts={alerts} />;
      case "channels":
        return <ChannelsTab target={target} editor={editor} undelivered={alerts.undelivered} />;
      case "report":
        return <ReportTab target={target} seconds={Number(range)} />;
    }
  }

  const tools = (
    <>
      <Segmented
        label="Part of Alerts"
        value={tab}
        options={TABS.filter(({ value }) => isUser || value !== "mine")}
        onChange={(next) => arrange(target, { tab: next })}
      />
      {tab === "firing" && (
        <SearchInput
          label="Search alerts"
          value={search}
          onChange={(text) => arrange(target, { search: text })}
        />
      )}
      {tab === "rules" && <SearchInput label="Search rules" value={ruleSearch} onChange={setRuleSearch} />}
      <span className="grow" />
      {tab === "rules" && data && <MonitoringSwitch target={target} on={data.monitoring.on} />}
      {tab === "report" ? (
        <Segmented label="Range" value={range} options={RANGES} onChange={setRange} />
      ) : (
        <Button
          icon={Plus}
          needs={tab === "channels" ? "channel.check" : null}
          onClick={tab === "channels" ? newChannel : newRule}
        >
          {tab === "channels" ? "New channel" : isPrivate ? "New private rule" : "New rule"}
        </Button>
      )}
    </>
  );

  return (
    <Page title="Alerts" tools={tools}>
      {data && error && <ErrorNotice error={error} actions={<Remedy error={error} onRetry={retry} />} />}
      {data && <Notices target={target} alerts={data} />}
      {data ? (
        body(data)
      ) : error ? (
        <ErrorState error={error} onRetry={retry} />
      ) : (
        <LoadingState>Reading alerts</LoadingState>
      )}
      {form?.kind === "alert" && (
        <RuleDialog {...{ target, editor }} name={form.name} isPrivate={form.isPrivate} onClose={closeForm} />
      )}
      {form?.kind === "channel" && (
        <ChannelDialog {...{ target, editor }} name={form.name} onClose={closeForm} />
      )}
    </Page>
  );
}

const TABS: Array<{ value: Tab; label: string }> = [
  { value: "firing", label: "Firing" },
  { value: "rules", label: "Rules" },
  { value: "mine", label: "Mine" },
  { value: "channels", label: "Channels" },
  { value: "report", label: "Report" },
];
