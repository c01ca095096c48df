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
  onChange?: (text: string) => void;
};

/** It never indents, closes brackets or formats: the body is sent exactly as typed. */
export function BodyEditor({ body, contentType, readOnly, onChange }: Props): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent((text: string) => onChange?.(text));

  const newState = useEffectEvent(() =>
    EditorState.create({
      doc: body.data,
      extensions: [
        BASICS,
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

  // The text changes from outside when an edit is discarded or reverted. A later effect could
  // run after the next keystroke, and take that for such a change.
  useLayoutEffect(() => {
    const editor = view.current;
    if (editor && textOf(editor.state) !== body.data) editor.setState(newState());
  }, [body.data]);

  useEffect(() => {
    view.current?.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readOnly)) });
  }, [readOnly]);

  return <div className="body-editor" ref={parent} />;
}

const lock = new Compartment();

const BASICS: Extension = [
  EditorView.cspNonce.of(styleNonce),
  EditorView.contentAttributes.of({ "aria-label": "Body" }),
  EditorView.lineWrapping,
  lineNumbers(),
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

function language({ encoding }: Body, contentType = ""): Extension {
  if (encoding === "base64") return [];
  if (contentType.includes("json")) return json();
  return contentType.includes("xml") ? xml({ autoCloseTags: false }) : [];
}
