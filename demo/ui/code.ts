// CodeMirror, set up for OpenCL C, WGSL and TypeScript in the page's colours.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { typescript } from "@codemirror/legacy-modes/mode/javascript";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const words = (text: string): Record<string, boolean> =>
  Object.fromEntries(text.split(" ").map((word) => [word, true]));
const CONTROL = "if else for while switch case default break continue return struct const";
const vectors = "char uchar short ushort int uint long ulong half float double"
  .split(" ")
  .flatMap((scalar) => ["", 2, 3, 4, 8, 16].map((lanes) => scalar + lanes));

const openCl = clike({
  name: "OpenCL C",
  keywords: words(
    `${CONTROL} do goto typedef union enum sizeof static inline volatile restrict __attribute__ ` +
      "kernel global local constant private read_only write_only".replace(/\w+/g, "$& __$&"),
  ),
  types: words(`${vectors.join(" ")} void bool unsigned signed size_t sampler_t image1d_t image2d_t image3d_t`),
  hooks: {
    "#": (stream: { eatWhile(pattern: RegExp): boolean }) => {
      stream.eatWhile(/\w/);
      return "keyword";
    },
  },
});

const wgsl = clike({
  name: "WGSL",
  keywords: words(`${CONTROL} fn let var loop continuing alias enable requires`),
  types: words(`${"2 3 4".replace(/\d/g, "vec$& vec$&f vec$&i vec$&u")} bool f32 i32 u32 array atomic ptr`),
});

const LANGUAGES = { openCl, wgsl, typescript };

const highlights = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--violet)" },
  { tag: tags.typeName, color: "var(--teal)" },
  { tag: [tags.number, tags.string], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "clamp(11px, 2vw, 13px)" },
  "&.cm-focused": { outline: "2px solid var(--accent)", outlineOffset: "-2px" },
  ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
  "&.cm-editor .cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--panel)", color: "var(--muted)", border: "none", padding: "0 6px" },
  ".cm-tooltip": { background: "var(--panel)", border: "1px solid var(--line)" },
});

export const READ_ONLY: Extension = EditorState.readOnly.of(true);

export function createEditor(
  parent: Element,
  language: keyof typeof LANGUAGES,
  label: string,
  ...extensions: Extension[]
): EditorView {
  return new EditorView({
    parent,
    extensions: [
      StreamLanguage.define(LANGUAGES[language]),
      syntaxHighlighting(highlights),
      theme,
      EditorView.contentAttributes.of({ "aria-label": label }),
      extensions,
    ],
  });
}

export function setText(editor: EditorView, text: string): void {
  editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
}
