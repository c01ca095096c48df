// What can be done to the selection, from a menu, a key or the palette alike.

import {
  ArrowLeft,
  ArrowRight,
  Copy,
  Focus,
  Link2,
  Link2Off,
  Pencil,
  SlidersHorizontal,
  Trash2,
} from "lucide-react";
import type { Edit, Solution } from "../../api/generated";
import { useReading } from "../../api/readings";
import type { Command, Question } from "../../components/commands";
import { counted } from "../../components/format";
import { toast } from "../../components/Toasts";
import { useDesk } from "./desk";
import type { Editor } from "./editor";
import { ELEMENT_ICONS, KIND_NAMES } from "./icons";
import {
  elementId,
  elementsOf,
  isPlain,
  type Link,
  type Named,
  objectsOf,
  type Selected,
  selectMany,
} from "./selection";

/** Where keys such as Delete mean the selection. In the inspector they would be an accident. */
export const DRAWING = ".workbench, .page > .page-header, .navigation, .selection-panel";

export function useActions(editor: Editor, selected: Selected): Command[] {
  const { link } = selected;
  // The outline can select objects too. They can go in two ways, which their own canvas asks about.
  const all = selected.all.filter((element) => !isPlain(element));
  const { solution } = editor.design;
  const focus = useDesk((desk) => desk.focus);
  // Every topic has the same presets.
  const topic = solution.topics[0]?.name;
  const form = useReading("design.transport", topic ? { solution: solution.id, topic } : null, {
    keep: true,
  });
  const one = all.length === 1 ? all[0] : undefined;
  const card = one?.kind === "topic" || one?.kind === "party" ? one : undefined;
  const topics = all.filter(({ kind }) => kind === "topic");
  const links = card
    ? editor.design.edges.filter((edge) => (card.kind === "topic" ? edge.topic : edge.party) === card.name)
    : [];

  const presets = (): Question => ({
    prompt: `Which preset for ${topics.length === 1 ? topics[0]?.name : `these ${topics.length} topics`}?`,
    choices: (form.data?.presets ?? []).map(({ preset, label, help }) => ({
      section: "Presets",
      title: label,
      note: help,
      icon: SlidersHorizontal,
      async run() {
        const edits = topics.map(
          ({ name }): Edit => ({ type: "apply_preset", topic: name, group: null, preset }),
        );
        await editor.apply(together(edits));
        toast(`Applied the preset ${label}`);
      },
    })),
  });

  const note = link
    ? `${link.party} ${link.direction}s ${link.topic}`
    : (one?.name ?? (all.length > 1 ? counted(all.length, "element") : undefined));
  const section = "Selection";
  const actions: Command[] = [
    {
      section,
      needs: "design",
      title: "Rename",
      icon: Pencil,
      keys: ["f2"],
      disabled: !one,
      run: () => one && rename(one),
    },
    {
      section,
      needs: "design",
      title: "Connect…",
      icon: Link2,
      keys: ["c"],
      disabled:
        solution.topics.length === 0 || solution.parties.length === 0 || all.length > 1 || link !== null,
      ask: () => askLink(editor, card ? { [card.kind]: card.name } : {}),
    },
    {
      section,
      needs: "design",
      title: "Disconnect…",
      icon: Link2Off,
      disabled: links.length === 0,
      ask: () => askUnlink(editor, links),
    },
    {
      section,
      needs: "design",
      title: "Apply a preset…",
      icon: SlidersHorizontal,
      disabled: topics.length === 0 || !form.data,
      ask: presets,
    },
    focusCommand(focus, card),
    {
      section,
      needs: "design",
      title: "Duplicate",
      icon: Copy,
      keys: ["mod+d"],
      disabled: all.length === 0,
      run: () => duplicate(editor, all),
    },
    {
      section,
      needs: "design",
      title: "Delete",
      icon: Trash2,
      keys: ["delete", "backspace"],
      within: DRAWING,
      disabled: all.length === 0 && !link,
      run: () => (link ? disconnect(editor, link) : editor.apply(removal(all))),
    },
  ];
  return actions.map((action) => ({ ...action, note }));
}

export function focusCommand(focus: Named | null, card: Named | undefined): Command {
  const leavesFocus = focus !== null && (!card || elementId(card) === elementId(focus));
  return {
    section: "Selection",
    title: leavesFocus ? "Show everything" : "Focus on neighbours",
    icon: Focus,
    keys: ["f"],
    disabled: !card && !leavesFocus,
    run: () => useDesk.setState({ focus: leavesFocus ? null : card }),
  };
}

export async function connect({ apply, select }: Editor, link: Link): Promise<void> {
  await apply({ type: "connect", ...link });
  select({ kind: "party", name: link.party });
}

async function disconnect({ apply, design }: Editor, { party, direction, topic }: Link): Promise<void> {
  await apply({ type: "disconnect", party, direction, topic });
  selectMany(design.solution.id, []);
}

function rename(element: Named): void {
  const isCard = element.kind === "topic" || element.kind === "party";
  const on = isCard && !document.activeElement?.closest(".outline") ? "canvas" : "outline";
  useDesk.setState({ renaming: { element, on } });
}

export async function duplicate({ apply, design }: Editor, elements: Named[]): Promise<void> {
  const everything = (solution: Solution): Named[] => [...elementsOf(solution), ...objectsOf(solution)];
  const before = new Set(everything(design.solution).map(elementId));
  const { solution } = await apply({ type: "duplicate", elements });
  selectMany(
    solution.id,
    everything(solution).filter((element) => !before.has(elementId(element))),
  );
}

/** What refers to others goes first, so that nothing is refused for being in use by something that goes too. */
function removal(elements: Named[]): Edit {
  const order = ["test", "link", "party", "topic", "condition", "group"];
  const sorted = elements.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
  return together(sorted.map((element) => ({ type: "remove", element })));
}

export function together(edits: Edit[]): Edit {
  return edits.length === 1 && edits[0] ? edits[0] : { type: "batch", edits };
}

/** Asks for the first part of a connection that is not yet known. */
function askLink(editor: Editor, known: Partial<Link>): Question {
  const { parties, topics } = editor.design.solution;
  function next(part: Partial<Link>): { run: () => unknown } | { ask: () => Question } {
    const { party, direction, topic } = { ...known, ...part };
    if (party && direction && topic) return { run: () => connect(editor, { party, direction, topic }) };
    return { ask: () => askLink(editor, { party, direction, topic }) };
  }
  const named = (kind: "party" | "topic", list: Array<{ name: string }>): Command[] =>
    list.map(({ name }) => ({
      section: KIND_NAMES[kind].many,
      title: name,
      icon: ELEMENT_ICONS[kind],
      ...next({ [kind]: name }),
    }));

  if (!known.party) {
    return {
      prompt: `Connect which party${known.topic ? ` to ${known.topic}` : ""}?`,
      choices: named("party", parties),
    };
  }
  if (known.direction)
    return { prompt: `${known.party} ${known.direction}s which topic?`, choices: named("topic", topics) };
  const section = known.party;
  return {
    prompt: `Does ${known.party} send or receive${known.topic ? ` ${known.topic}` : ""}?`,
    choices: [
      { section, title: "Sends", icon: ArrowRight, ...next({ direction: "send" }) },
      { section, title: "Receives", icon: ArrowLeft, ...next({ direction: "receive" }) },
    ],
  };
}

function askUnlink(editor: Editor, links: Link[]): Question {
  return {
    prompt: "Remove which connection?",
    choices: links.map((link) => ({
      section: "Connections",
      title: `${link.party} ${link.direction}s ${link.topic}`,
      icon: Link2Off,
      run: () => disconnect(editor, link),
    })),
  };
}
