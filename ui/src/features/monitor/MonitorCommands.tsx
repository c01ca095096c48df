import { Inbox } from "lucide-react";
import type { Target } from "../../api/client";
import { recall } from "../../api/readings";
import { type Question, useCommands } from "../../components/commands";
import { showFigures, showTab } from "./desk";
import { TABS } from "./tabs";

type Props = { target: Target; onShow: () => void };

/** The commands that lead into the Monitor view, and so are offered in every view. */
export function MonitorCommands({ target, onShow }: Props): undefined {
  const askQueue = (): Question => ({
    prompt: "Open which queue?",
    choices: (recall("queues.list", target)?.queues ?? []).map(({ name }) => ({
      section: "Queues",
      title: name,
      icon: Inbox,
      run() {
        showFigures(target, "queue", name);
        onShow();
      },
    })),
  });
  const section = "Monitor";
  useCommands([
    ...TABS.map(({ value, command, icon }) => ({
      section,
      title: command,
      icon,
      run() {
        showTab(target, value);
        onShow();
      },
    })),
    { section, title: "Open a queue…", icon: Inbox, ask: askQueue },
  ]);
}
