import { history, historyKeymap, insertNewline, standardKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { xml } from "@codemirror/lang-xml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { Body } from "../../api/generated";
import { styleNonce } from "../../styles/nonce";
import { exactLineEnds, textOf } from "./bodyText";
import "./message.css";

type Props = {
  body: Body;
  contentType: string | undefined;
  readOnly: boolean;
  label?: string;
  /** For text that is laid out in columns: its lines are neither wrapped nor numbered. */
  columns?: boolean;
  autoFocus?: boolean;
  onChange?: (text: string) => void;
};

/** It never indents, closes brackets or formats: the body is sent exactly as typed. */
export function BodyEditor(props: Props): ReactElement {
  const { body, contentType, readOnly, label = "Body", columns, autoFocus, onChange } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent((text: string) => onChange?.(text));

  const newState = useEffectEvent(() =>
    EditorState.create({
      doc: body.data,
      extensions: [
        BASICS,
        EditorView.contentAttributes.of({ "aria-label": label }),
        columns ? [] : [EditorView.lineWrapping, lineNumbers()],
        exactLineEnds(body.data),
        language(body, contentType),
        lock.of(EditorState.readOnly.of(readOnly)),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(textOf(state))),
      ],
    }),
  );

  useEffect(() => {
    const editor = new EditorView({ state: newState(), parent: parent.current ?? undefined });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    if (autoFocus) view.current?.focus();
  }, [autoFocus]);

  // The text changes from outside when an edit is discarded or reverted. A later effect could
  // run after the next keystroke, and take that for such a change.
  useLayoutEffect(() => {
    const editor = view.current;
    if (editor && textOf(editor.state) !== body.data) editor.setState(newState());
  }, [body.data]);

  useEffect(() => {
    view.current?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) });
  }, [readOnly]);

  return <div className={columns ? "body-editor columns" : "body-editor"} ref={parent} />;
}

const lock = new Compartment();

const BASICS: Extension = [
  EditorView.cspNonce.of(styleNonce),
  highlightSpecialChars(),
  history(),
  keymap.of([
    { key: "Enter", run: insertNewline, shift: insertNewline },
    ...standardKeymap,
    ...historyKeymap,
  ]),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.propertyName, tags.tagName], color: "var(--accent)" },
      { tag: tags.string, color: "var(--code-string)" },
      { tag: [tags.number, tags.bool, tags.null], color: "var(--code-literal)" },
      { tag: [tags.punctuation, tags.comment], color: "var(--text-muted)" },
    ]),
  ),
];

const MOST_HIGHLIGHTED = 1 << 20;

function language({ encoding, data }: Body, contentType = ""): Extension {
  if (encoding === "base64" || data.length > MOST_HIGHLIGHTED) return [];
  if (contentType.includes("json")) return json();
  return contentType.includes("xml") ? xml({ autoCloseTags: false }) : [];
}
