// The editor: CodeMirror, in our colours, with one line that can be marked.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, RangeSet } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutterLineClass, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--ge-accent)" },
  { tag: tags.string, color: "var(--ge-good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--ge-o)" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--ge-x)" },
  { tag: tags.comment, color: "var(--ge-muted)" },
]);
const mark = new Compartment();

export class Editor {
  /** @param {Element} parent @param {(text: string) => void} onEdit */
  constructor(parent, onEdit) {
    this.view = new EditorView({ parent });
    this.extensions = [
      lineNumbers(),
      history(),
      python(),
      indentUnit.of("    "),
      syntaxHighlighting(COLOURS),
      placeholder("Paste your whole program here."),
      mark.of([]),
      // Mod-Enter is the page's, and so is a dropped file.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, indentWithTab]),
      EditorView.domEventHandlers({ drop: (event) => event.dataTransfer.files.length > 0 }),
      EditorView.contentAttributes.of({ "aria-label": "Your program" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit(update.state.doc.toString())),
    ];
  }

  /** @param {string} text */
  show(text) {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Mark a line, and bring the cursor to it. @param {number} number @param {string} style */
  mark(number, style) {
    const { doc } = this.view.state;
    const line = doc.line(Math.min(number, doc.lines));
    const gutter = Object.assign(new GutterMarker(), { elementClass: style });
    const marks = [
      EditorView.decorations.of(Decoration.set(Decoration.line({ class: style }).range(line.from))),
      gutterLineClass.of(RangeSet.of(gutter.range(line.from))),
    ];
    this.view.dispatch({
      selection: { anchor: line.from + line.text.search(/\S|$/) },
      effects: [mark.reconfigure(marks), EditorView.scrollIntoView(line.from, { y: "center" })],
    });
  }

  unmark() {
    this.view.dispatch({ effects: mark.reconfigure([]) });
  }
}
