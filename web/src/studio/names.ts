/** Completion, hover, go to definition and rename. The server knows the names; this only asks. */
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { closeHoverTooltips, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { owner } from "../shared/api";
import { cursorAt, offsetOf, type Place, rangeOf } from "./places";

const WORD = /#?[\p{L}\p{M}\p{N}_'/-]*$/u;

/** A name that the designer has asked to change. */
export interface Chosen {
  offset: number;
  name: string;
}

/** A failure is not shown here, since the check of the same text shows it. */
async function nameAt({ state: { doc } }: EditorView, offset: number) {
  const body = cursorAt(doc, offset);
  return (await owner.post("/api/studio/editor/name", { body }).catch(() => null))?.name;
}

async function autocomplete(context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(WORD)?.text) return null;
  const { doc } = context.state;
  const body = cursorAt(doc, context.pos);
  const reply = await owner.post("/api/studio/editor/completions", { body }).catch(() => null);
  if (!reply) return null;
  const { from, to } = rangeOf(doc, reply.word);
  // After a whole name, Enter should start a line and not pick a longer name.
  const isPartial = (word: string) => word && !reply.options.some(({ label }) => label === word);
  if (!context.explicit && !isPartial(doc.sliceString(from, to))) return null;
  return {
    from,
    options: reply.options.map(({ label, kind, detail }, rank) => ({
      label,
      detail: detail || kind,
      boost: Math.max(99 - rank, -99),
    })),
    validFor: (word) => word.match(WORD)?.index === 0 && Boolean(isPartial(word)),
  };
}

export function goTo(view: EditorView, place: Place): void {
  const anchor = offsetOf(view.state.doc, place);
  const effects = [EditorView.scrollIntoView(anchor, { y: "center" }), closeHoverTooltips];
  view.dispatch({ selection: { anchor }, effects });
  view.focus();
}

async function goToDefinition(view: EditorView, offset: number): Promise<void> {
  const { doc } = view.state;
  const found = await nameAt(view, offset);
  if (found && view.state.doc === doc) goTo(view, found.definition);
}

/** Changes every use of a name as one step, which one Undo takes back. Throws the reason not to. */
export async function rename(view: EditorView, offset: number, to: string): Promise<void> {
  const { doc } = view.state;
  const body = { ...cursorAt(doc, offset), to };
  const { places } = await owner.post("/api/studio/editor/rename", { body });
  if (view.state.doc !== doc) throw new Error("The text has changed meanwhile. Try again.");
  view.dispatch({ changes: places.map((place) => ({ ...rangeOf(doc, place), insert: to })) });
}

function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
) {
  return Object.assign(document.createElement(tag), properties);
}

/** `onRename` is to ask for the new name. */
export function names(onRename: (chosen: Chosen) => void) {
  function askToRename(view: EditorView, offset: number) {
    const word = view.state.wordAt(offset);
    onRename({ offset, name: word ? view.state.sliceDoc(word.from, word.to) : "" });
  }

  const hover = hoverTooltip(async (view, offset) => {
    const { doc } = view.state;
    const found = await nameAt(view, offset);
    if (!found || view.state.doc !== doc) return null;
    const action = (textContent: string, onclick: () => void) =>
      element("button", { type: "button", className: "bare link", textContent, onclick });
    const dom = element("div", { className: "name-card" });
    dom.append(
      element("code", { textContent: found.code }),
      element("p", { textContent: found.comment }),
      action(`Go to line ${found.definition.line}`, () => goTo(view, found.definition)),
      action("Rename", () => askToRename(view, offset)),
    );
    const { from, to } = rangeOf(doc, found.word);
    return { pos: from, end: to, above: true, create: () => ({ dom }) };
  });

  const atCursor = (act: (view: EditorView, offset: number) => void) => (view: EditorView) => {
    act(view, view.state.selection.main.head);
    return true;
  };

  return [
    EditorState.languageData.of(() => [{ autocomplete }]),
    hover,
    keymap.of([
      { key: "F12", run: atCursor(goToDefinition) },
      { key: "F2", run: atCursor(askToRename) },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
        if (offset !== null) goToDefinition(view, offset);
        return offset !== null;
      },
    }),
  ];
}
