import { type ReactElement, useLayoutEffect, useState } from "react";
import { refresh, useReading } from "../api/readings";
import { PasswordDialog } from "../components/PasswordDialog";
import { ErrorState, LoadingState } from "../components/State";
import { Toasts } from "../components/Toasts";
import { FirstStart } from "../features/start/FirstStart";
import { type Opened, StartDialog, type Way } from "../features/start/StartDialog";
import { Shell } from "./Shell";
import { chooseGroup, useWorkspace } from "./workspace";
import "./app.css";

export function App(): ReactElement {
  const { solution: chosen, theme } = useWorkspace();
  const list = useReading("solution.list", {}, { every: 3000 });
  const [way, setWay] = useState<Way | null>(null);
  const solutions = list.data?.solutions;
  // The demo is saved before it is ready, and must not open behind its own progress dialog.
  const solution = solutions?.find(({ id }) => id === chosen) ?? (way ? undefined : solutions?.[0]);

  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);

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
        <Shell key={solution.id} solution={solution} solutions={solutions} onStart={setWay} />
      )}
      {solutions && !solution && <FirstStart onChoose={setWay} />}
      {!solutions &&
        (list.error ? (
          <ErrorState error={list.error} onRetry={list.retry} />
        ) : (
          <LoadingState>Opening Harebell</LoadingState>
        ))}
      {way && <StartDialog way={way} onOpened={open} onClose={() => setWay(null)} />}
      <PasswordDialog />
      <Toasts />
    </div>
  );
}
