import { Autocomplete } from "@base-ui/react/autocomplete";
import { Check } from "lucide-react";
import { type ReactElement, useMemo, useRef } from "react";
import { useReading } from "../../../api/readings";
import { Field } from "../../../components/Field";
import { count, counted, fullStop } from "../../../components/format";
import { useSettled } from "../../../components/time";
import { useEditor } from "../editor";
import { choicesOf, narrow } from "./choices";

type Props = { pattern: string; takesFocus: boolean; onChange: (pattern: string) => void };

const MOST_CHOICES = 30;
const MOST_COVERED = 12;

/** A pattern, typed or picked from the topic tree, with the topics that it covers. */
export function PatternPicker({ pattern, takesFocus, onChange }: Props): ReactElement {
  const { solution, revision } = useEditor().design;
  const options = { version: revision, keep: true };
  const tree = useReading("design.patterns", { solution: solution.id }, options).data?.tree;
  const settled = useSettled(pattern.trim());
  const cover = useReading(
    "design.cover",
    settled ? { solution: solution.id, pattern: settled } : null,
    options,
  ).data;
  const all = useMemo(() => choicesOf(tree ?? []), [tree]);
  const matching = useMemo(() => narrow(all, pattern, MOST_CHOICES), [all, pattern]);
  const shown = useMemo(() => matching.slice(0, MOST_CHOICES), [matching]);
  const patterns = useMemo(() => shown.map((choice) => choice.pattern), [shown]);
  const list = useRef<HTMLDivElement>(null);
  const covered = new Set(cover?.topics);

  return (
    <div>
      <Autocomplete.Root
        inline
        open
        mode="none"
        // Otherwise typing rewinds whatever scrolls, which around a short list is the whole inspector.
        virtualized
        items={patterns}
        value={pattern}
        onValueChange={(text, { reason }) => {
          if (reason === "input-change") list.current?.scrollTo(0, 0);
          // Escape would empty the box.
          if (reason !== "escape-key") onChange(text);
        }}
      >
        <Field label="Topic pattern">
          {(control) => (
            <Autocomplete.Input
              {...control}
              className="input mono"
              spellCheck={false}
              autoFocus={takesFocus}
              placeholder="Pick below, or type"
            />
          )}
        </Field>
        <Autocomplete.List ref={list} className="pattern-tree" aria-label="Topic tree" tabIndex={-1}>
          {shown.map(({ pattern: choice, depth, note }, index) => (
            <Autocomplete.Item
              key={choice}
              value={choice}
              index={index}
              aria-label={choice}
              onClick={() => onChange(choice)}
              className="pattern-choice"
              data-note={note}
              data-chosen={choice === pattern || undefined}
              style={{ paddingLeft: 6 + Math.min(depth, 5) * 10 }}
            >
              {covered.has(choice) && <Check />}
              <span className="mono truncate" title={choice}>
                <bdi>{choice}</bdi>
              </span>
            </Autocomplete.Item>
          ))}
        </Autocomplete.List>
      </Autocomplete.Root>
      <div className="field-notes">
        {tree?.length === 0 && <p>There is no topic yet. Add one first.</p>}
        {matching.length > shown.length && (
          <p>{count(matching.length - shown.length)} more. Type to narrow them.</p>
        )}
        <p>* stands for one level, and # for any number.</p>
      </div>
      <div className="covered" role="status" aria-label="Covered topics">
        {cover?.problem && <span className="text-bad">{fullStop(cover.problem)}</span>}
        {cover && !cover.problem && (
          <>
            <strong>
              Covers {cover.topics.length === 0 ? "no declared topic" : counted(cover.topics.length, "topic")}
            </strong>
            <ul>
              {cover.topics.slice(0, MOST_COVERED).map((topic) => (
                <li key={topic} className="mono">
                  {topic}
                </li>
              ))}
            </ul>
            {cover.topics.length > MOST_COVERED && `and ${count(cover.topics.length - MOST_COVERED)} more`}
          </>
        )}
      </div>
    </div>
  );
}
