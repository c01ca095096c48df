import type { Element, Solution } from "../../api/generated";
import type { Command } from "../../components/commands";
import { ELEMENT_ICONS, KIND_NAMES } from "./icons";
import { elementsOf, objectsOf } from "./selection";

/** A command for each element and subtopic, which goes to it. */
export function places(solution: Solution, show: (element: Element) => void): Command[] {
  const place = (element: Element, title: string, note: string): Command => ({
    section: KIND_NAMES[element.kind].many,
    title,
    note,
    icon: ELEMENT_ICONS[element.kind],
    run: () => show(element),
  });
  return [
    ...[...elementsOf(solution), ...objectsOf(solution)].map((element) =>
      place(element, element.name, KIND_NAMES[element.kind].one),
    ),
    ...solution.alerts.map(({ name }) => place({ kind: "alert", name }, name, KIND_NAMES.alert.one)),
    ...solution.channels.map(({ name }) => place({ kind: "channel", name }, name, KIND_NAMES.channel.one)),
    ...solution.topics.flatMap(({ name, subtopics }) =>
      subtopics.map((path) => place({ kind: "topic", name }, `${name}.${path}`, "Subtopic")),
    ),
  ];
}
