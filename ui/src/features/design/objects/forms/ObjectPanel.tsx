import type { ReactElement } from "react";
import type { Element } from "../../../../api/generated";
import { newest } from "../../drafts/held";
import { useEditor } from "../../editor";
import { named } from "../../inspector/lookup";
import { BindingPanel } from "./BindingPanel";
import { ExchangePanel } from "./ExchangePanel";
import { Unlisted } from "./Fate";
import { PolicyPanel } from "./PolicyPanel";
import { QueuePanel } from "./QueuePanel";
import "../../inspector/inspector.css";
import "./forms.css";

/** The forms of an exchange, a queue, a binding or a policy that the solution lists. */
export function ObjectPanel({ element }: { element: Element }): ReactElement | undefined {
  const { plain } = newest(useEditor().design).solution;
  switch (element.kind) {
    case "exchange": {
      const exchange = named(plain.exchanges, element.name);
      return exchange ? (
        <ExchangePanel key={element.name} exchange={exchange} />
      ) : (
        <Unlisted kind="exchange" />
      );
    }
    case "queue": {
      const queue = named(plain.queues, element.name);
      return queue ? <QueuePanel key={element.name} queue={queue} /> : <Unlisted kind="queue" />;
    }
    case "policy": {
      const policy = named(plain.policies, element.name);
      return policy ? <PolicyPanel key={element.name} policy={policy} /> : <Unlisted kind="policy" />;
    }
    case "binding":
      return <BindingPanel key={element.name} title={element.name} />;
  }
}
