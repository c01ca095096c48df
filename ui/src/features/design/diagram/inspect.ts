// The ways from a card or an arrow to what lies behind its numbers.

import { ChartLine, CircleAlert, HeartPulse, Inbox } from "lucide-react";
import { useContext } from "react";
import { call } from "../../../api/client";
import { type Command, perform } from "../../../components/commands";
import { useJumps } from "../../../components/jumps";
import { DRAWING } from "../actions";
import { boxId } from "./layout";
import { LiveContext, useLive } from "./live";
import type { Card } from "./picture";

type Figures = { ofTopic: (topic: string) => Promise<void>; ofQueues: (queues: string[]) => void };

export function useFigures(): Figures {
  const { target } = useContext(LiveContext);
  const { showFigures, showHealth } = useJumps();
  return {
    async ofTopic(topic) {
      // A topic in memory has no exchange, and an offline broker names none.
      const list = target && (await call("exchanges.list", target).catch(() => null));
      const exchange = list?.exchanges.find((it) => it.topic === topic && !it.dead_letters);
      if (exchange) showFigures("exchange", exchange.name);
      else showHealth({ kind: "topic", name: topic });
    },
    ofQueues(queues) {
      const section = "Queues";
      const choices = queues.map(
        (title): Command => ({ section, title, icon: Inbox, run: () => showFigures("queue", title) }),
      );
      const ask = () => ({ prompt: "The figures of which queue?", choices });
      perform(
        choices[0] && choices.length === 1 ? choices[0] : { section, title: "Figures", icon: Inbox, ask },
      );
    },
  };
}

/** For the selected card, also when it is only paint. */
export function useInspections(card: Card | undefined): Command[] {
  const { target } = useContext(LiveContext);
  const { showHealth, showFailed } = useJumps();
  const figures = useFigures();
  const name = card?.name ?? "";
  const isTopic = card?.lane === "topic";
  const queues = useLive((live) =>
    isTopic ? undefined : live.cards[boxId("receive", name)]?.backlog?.queues,
  );
  const shared = { section: "Selection", note: card?.name, within: DRAWING };

  return [
    {
      ...shared,
      title: "Show health",
      icon: HeartPulse,
      keys: ["i"],
      disabled: !card || !target,
      run: () => showHealth({ kind: isTopic ? "topic" : "party", name }),
    },
    {
      ...shared,
      title: "Show figures",
      icon: ChartLine,
      keys: ["q"],
      disabled: !target || (!isTopic && !queues),
      run: () => (queues ? figures.ofQueues(queues) : figures.ofTopic(name)),
    },
    {
      ...shared,
      title: "Show failed messages",
      icon: CircleAlert,
      keys: ["x"],
      disabled: !card || !target || isTopic,
      run: () => showFailed({ party: name }),
    },
  ];
}
