// The source editor, and the underlining of the compiler's diagnostics.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Diagnostic } from "cleat/compiler";
import { createEditor } from "../../ui/code.js";
import { FILE_NAME } from "../translate.js";

const undoHistory = new Compartment();

/** Tab is left to the browser, so that the keyboard can leave the editor. */
export function createSourceEditor(parent: Element, onChange: () => void): EditorView {
  return createEditor(
    parent,
    "openCl",
    "OpenCL C source",
    lineNumbers(),
    undoHistory.of(history()),
    bracketMatching(),
    indentOnInput(),
    indentUnit.of("    "),
    // The view handles Mod-Enter and dropped files, wherever the focus is.
    keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    EditorView.updateListener.of(
      (update) => update.docChanged && !update.transactions.some((each) => each.isUserEvent("open")) && onChange(),
    ),
  );
}

/** Shows another program's source. That is no edit, and Undo cannot bring the last program's text into this one. */
export function openSource(editor: EditorView, source: string): void {
  const changes = { from: 0, to: editor.state.doc.length, insert: source };
  editor.dispatch({ changes, userEvent: "open", effects: undoHistory.reconfigure([]) });
  editor.dispatch({ selection: { anchor: 0 }, effects: undoHistory.reconfigure(history()) });
  editor.scrollDOM.scrollTo(0, 0);
}

export function underline(editor: EditorView, diagnostics: readonly Diagnostic[]): void {
  const { state } = editor;
  const marks = diagnostics.flatMap(({ severity, file, line, column, message }) => {
    if (severity === "note" || file !== FILE_NAME) return [];
    const row = state.doc.line(Math.max(1, Math.min(line, state.doc.lines)));
    const from = Math.min(row.from + Math.max(0, column - 1), row.to);
    return { severity, message, from, to: state.wordAt(from)?.to ?? Math.min(from + 1, row.to) };
  });
  editor.dispatch(setDiagnostics(state, marks));
}
