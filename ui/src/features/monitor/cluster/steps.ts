import type { ClusterAction, ClusterStep } from "../../../api/generated";
import { counted } from "../../../components/format";

export function isAutomatic({ blocked, manual }: ClusterStep): boolean {
  return blocked === null && manual === null;
}

const VERBS: Record<ClusterAction, string> = {
  add_server: "Add the server",
  add_replica: "Add a replica of",
  move_parties: "Tell parties where to connect",
  close_connection: "Close the connection",
  move_queue: "Move",
  remove_replica: "Remove a replica of",
  rebalance: "Rebalance the leaders",
  drop_server: "Drop the server",
};

/** What stands before the step's subject. */
export function verb({ action, subject }: ClusterStep): string {
  return action === "move_queue" && subject === "" ? "Finish an interrupted move" : VERBS[action];
}

/** What stands after it. */
export function place({ action, from, to }: ClusterStep): string {
  if (action === "move_parties") return "";
  if (to) return `${action === "move_queue" ? "to" : action === "add_server" ? "for" : "on"} ${to}`;
  return from ? `from ${from}` : "";
}

export function title(step: ClusterStep): string {
  return [verb(step), step.subject, place(step)].filter(Boolean).join(" ");
}

/** What several steps of one action come to. */
export function summary(action: ClusterAction, steps: ClusterStep[]): string {
  const named = steps.filter(({ subject }) => subject !== "").length;
  const messages = steps.reduce((sum, step) => sum + (step.messages ?? 0), 0);
  switch (action) {
    case "add_replica":
      return `Adds ${counted(named, "replica")}, and waits for each to catch up.`;
    case "remove_replica":
      return `Removes ${counted(named, "replica")}. Where one is the leader, senders wait for an election.`;
    case "close_connection":
      return `Closes ${counted(named, "connection")} of parties, which may handle a message twice.`;
    case "move_queue":
      return named === 0
        ? "Finishes an interrupted move."
        : `Makes ${counted(named, "classic queue")} anew on other nodes, and carries ${counted(messages, "message")} over. First stop whatever sends to one of them by name.`;
    default:
      return `${steps[0]?.reason}.`;
  }
}
