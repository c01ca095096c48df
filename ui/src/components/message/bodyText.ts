import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

/**
 * Makes the editor give a body back byte for byte. Left alone, CodeMirror turns every line end into "\n".
 * In a body of mixed line ends, each "\r" stays as a visible character.
 */
export function exactLineEnds(text: string): Extension {
  const crlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  if (!crlf) return EditorState.lineSeparator.of("\n");
  return [
    EditorState.lineSeparator.of("\r\n"),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r?\n/g, "\r\n")),
  ];
}

/** Not `doc.toString()`, which joins lines with "\n" whatever the separator. */
export function textOf(state: EditorState): string {
  return state.sliceDoc();
}
