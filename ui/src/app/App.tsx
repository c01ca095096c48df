import { ArchiveRestore, FileUp, Play, Plug, Plus } from "lucide-react";
import { type ReactElement, useEffect, useLayoutEffect, useState } from "react";
import { refresh, useReading } from "../api/readings";
import { useMay } from "../api/rights";
import { type Command, useCommands } from "../components/commands";
import { PasswordDialog } from "../components/PasswordDialog";
import { ErrorState, LoadingState } from "../components/State";
import { Toasts } from "../components/Toasts";
import { showNotices } from "../features/alerts/mine/notices";
import { FirstStart } from "../features/start/FirstStart";
import { type Opened, StartDialog, type Way } from "../features/start/StartDialog";
import { AccountMenu } from "../features/team/AccountMenu";
import { TeamDialogs } from "../features/team/dialogs";
import { NoSolution } from "../features/team/NoSolution";
import { Keyboard } from "./palette/Keyboard";
import { Shell } from "./Shell";
import { DeletedDialog } from "./SolutionDialogs";
import { countUnsaved } from "./unsaved";
import { chooseGroup, useWorkspace } from "./workspace";
import "./app.css";

export function App(): ReactElement {
  const { solution: chosen } = useWorkspace();
  const list = useReading("solution.list", {}, { every: 2000 });
  const [way, setWay] = useState<Way | null>(null);
  const [recovering, setRecovering] = useState(false);
  const solutions = list.data?.solutions;
  const deleted = list.data?.deleted ?? [];
  // The demo is saved before it is ready, and must not open behind its own progress dialog.
  const solution = solutions?.find(({ id }) => id === chosen) ?? (way ? undefined : solutions?.[0]);

  const section = "Solution";
  const recover = deleted.length > 0 ? () => setRecovering(true) : undefined;
  const starts: Command[] = [
    { section, needs: "solution.create", title: "New solution…", icon: Plus, run: () => setWay("empty") },
    {
      section,
      needs: "solution.connect",
      title: "Connect to a broker…",
      icon: Plug,
      run: () => setWay("connect"),
    },
    { section, needs: "solution.import", title: "Import a file…", icon: FileUp, run: () => setWay("import") },
    { section, needs: "demo.start", title: "Try the demo", icon: Play, run: () => setWay("demo") },
    {
      section,
      title: "Deleted solutions…",
      icon: ArchiveRestore,
      needs: "solution.undelete",
      disabled: !recover,
      run: () => recover?.(),
    },
  ];
  useCommands(starts);
  const mayStart = useMay("solution.create");
  useEffect(showNotices, []);

  useLayoutEffect(() => {
    if (solution) useWorkspace.setState({ solution: solution.id });
  }, [solution]);

  async function open({ solution, group, view }: Opened): Promise<void> {
    await refresh("solution.list", "demo.traffic");
    if (group) chooseGroup(solution, group);
    useWorkspace.setState({ solution, view });
  }

  return (
    <div className="app">
      {solutions && solution && (
        <Shell key={solution.id} solution={solution} solutions={solutions} starts={starts} />
      )}
      {solutions && !solution && (
        <>
          {mayStart ? <FirstStart onChoose={setWay} onRecover={recover} /> : <NoSolution />}
          <div className="corner">
            <AccountMenu countUnsaved={countUnsaved} />
          </div>
        </>
      )}
      {!solutions &&
        (list.error ? (
          <ErrorState error={list.error} onRetry={list.retry} />
        ) : (
          <LoadingState>Opening Harebell</LoadingState>
        ))}
      {way && <StartDialog way={way} onOpened={open} onClose={() => setWay(null)} />}
      {recovering && <DeletedDialog deleted={deleted} onClose={() => setRecovering(false)} />}
      <Keyboard />
      <PasswordDialog />
      <TeamDialogs />
      <Toasts />
    </div>
  );
}
