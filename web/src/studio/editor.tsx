import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import type { Text } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { styleNonce } from "../shared/shell";
import type { Checked, Name } from "./api";
import { language } from "./language";

export interface Place {
  line: number;
  column: number;
}

/** The server counts code points, and CodeMirror UTF-16 units. */
function offsetOf(doc: Text, line: number, column: number): number {
  const found = doc.line(Math.min(line, doc.lines));
  return found.from + [...found.text].slice(0, column - 1).join("").length;
}

/** Left to replace a coloured selection, Chromium writes an inline style that the page forbids. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { from, to } = view.state.selection.main;
    if (inputType !== "insertText" || data === null || from === to) return false;
    const typed = () =>
      view.state.update(view.state.replaceSelection(data), {
        userEvent: "input.type",
        scrollIntoView: true,
      });
    const handlers = view.state.facet(EditorView.inputHandler);
    if (!handlers.some((handle) => handle(view, from, to, data, typed))) view.dispatch(typed());
    return true;
  },
});

interface Props {
  text: string;
  onChange: (text: string) => void;
  names: Name[];
  /** The last check, and the text that it was of. */
  checked: Checked | undefined;
  checkedText: string | undefined;
  /** The cursor goes here whenever this changes. */
  place: Place | undefined;
}

export function Editor(props: Props) {
  const { text, checked, checkedText, place } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current as HTMLElement,
      doc: text,
      extensions: [
        EditorView.cspNonce.of(styleNonce),
        EditorView.contentAttributes.of({ "aria-label": "The rules", tabindex: "0" }),
        EditorView.lineWrapping,
        // The list of problems grows upwards, and must not cover the line being typed.
        EditorView.scrollMargins.of(() => ({ bottom: 100 })),
        lintGutter(),
        lineNumbers(),
        history(),
        typingOver,
        drawSelection(),
        indentOnInput(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ icons: false }),
        highlightActiveLine(),
        highlightSelectionMatches(),
        language(() => latest.current.names),
        keymap.of([
          { key: "Tab", run: acceptCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...searchKeymap,
          ...historyKeymap,
          ...lintKeymap,
        ]),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) latest.current.onChange(update.state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  // Only another tab changes the text from outside.
  useLayoutEffect(() => {
    const view = editor.current;
    if (view && view.state.doc.toString() !== text) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    }
  }, [text]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !checked || checkedText !== text) return;
    const { doc } = view.state;
    const marks = checked.diagnostics.map(({ severity, message, hint, line, column, length }) => ({
      severity,
      message: hint ? `${message}\n${hint}` : message,
      from: offsetOf(doc, line, column),
      to: offsetOf(doc, line, column + length),
    }));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [checked, checkedText === text]);

  // At once, or keys pressed just after the click would go to the button.
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !place) return;
    const anchor = offsetOf(view.state.doc, place.line, place.column);
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    view.focus();
  }, [place]);

  return <div class="editor" ref={parent} />;
}
