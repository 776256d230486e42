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
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { submitting } from "../shared/forms";
import { useAction } from "../shared/hooks";
import { styleNonce } from "../shared/shell";
import { Dialog } from "../shared/widgets";
import type { Checked } from "./api";
import { language } from "./language";
import { type Chosen, goTo, names, rename } from "./names";
import { type Place, rangeOf } from "./places";
import { Trouble } from "./words";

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
  /** Whether the server will answer questions about names. */
  served: boolean;
  /** The last check, and the text that it was of. */
  checked: Checked | undefined;
  checkedText: string | undefined;
  /** The cursor goes here whenever this changes. */
  place: Place | undefined;
}

export function Editor(props: Props) {
  const { text, checked, checkedText, place, served } = props;
  const [renaming, setRenaming] = useState<Chosen>();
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
        language,
        served ? names(setRenaming) : [],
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
  }, [served]);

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
    const marks = checked.diagnostics.map(({ severity, message, hint, ...span }) => ({
      severity,
      message: hint ? `${message}\n${hint}` : message,
      ...rangeOf(doc, span),
    }));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [checked, checkedText === text]);

  // At once, or keys pressed just after the click would go to the button.
  useLayoutEffect(() => {
    if (editor.current && place) goTo(editor.current, place);
  }, [place]);

  return (
    <>
      <div class="editor" ref={parent} />
      {renaming && editor.current && (
        <Rename view={editor.current} chosen={renaming} onClose={() => setRenaming(undefined)} />
      )}
    </>
  );
}

function Rename(props: { view: EditorView; chosen: Chosen; onClose: () => void }) {
  const { view, chosen, onClose } = props;
  const box = useRef<HTMLInputElement>(null);
  const { run, busy, error } = useAction();
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.select();
  }, []);
  const submit = () => rename(view, chosen.offset, box.current?.value.trim() ?? "").then(onClose);
  return (
    <Dialog title={`Rename ${chosen.name}`} onClose={onClose}>
      <form class="row last" onSubmit={submitting(() => run(submit))}>
        <label class="field">
          New name
          <input ref={box} class="pattern" required maxLength={200} defaultValue={chosen.name} />
        </label>
        <button type="submit" class="primary" disabled={busy}>
          Rename
        </button>
      </form>
      <Trouble error={error} />
    </Dialog>
  );
}
