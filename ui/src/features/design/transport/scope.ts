import { create } from "zustand";
import type { Solution } from "../../../api/generated";

const useChoice = create<{ topic?: string; group?: string | null }>(() => ({}));

export function showScope(topic: string, group: string | null): void {
  useChoice.setState({ topic, group });
}

/** The group whose overrides the form edits. It does not carry over to another topic, where it would go unnoticed. */
export function useScope(solution: Solution, topic: string): string | null {
  const choice = useChoice();
  return (choice.topic === topic && solution.groups.find(({ name }) => name === choice.group)?.name) || null;
}
