/** Ceptre for CodeMirror: colours, indentation, completion, and a name's declaration on hover. */
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { hoverTooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { Name } from "./api";

const FOLLOWER = String.raw`[\p{L}\p{M}\p{N}_'’′/\\-]`;
const NAME = new RegExp(String.raw`^[\p{L}/\\]${FOLLOWER}*`, "u");
const WORD = new RegExp(String.raw`#?\p{L}${FOLLOWER}*|#`, "gu");
const ARROW = new RegExp(`^(?:(?:[-—–−]o|o[-—–−])(?!${FOLLOWER})|->|<-|[⊸→←])`, "u");
const KEYWORDS = "type pred bwd sense action stage context strategy signature every qui".split(" ");
const OPTIONS = ["weight", "priority"];
const DIRECTIVES = ["#trace", "#interactive", "#never", "#builtin"];

const ceptre = StreamLanguage.define({
  name: "ceptre",
  startState: () => ({ depth: 0, within: false }),
  token(stream, state) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^%.*/)) return "comment";
    const first = !state.within;
    state.within = true;
    if (stream.match(/^"(?:[^"\\]|\\.)*"?|^“[^”]*”?/)) return "string";
    if (stream.match(ARROW)) return "controlOperator";
    if (stream.match(/^#\w*/)) return "keyword";
    if (stream.match(/^\d+/)) return "number";
    if (stream.match(NAME)) {
      const word = stream.current();
      if (KEYWORDS.includes(word)) return "keyword";
      if (first && stream.match(/^[^.*<%"]*:/, false)) return "labelName";
      if (OPTIONS.includes(word) && /\[[^\]]*$/.test(stream.string.slice(0, stream.start))) {
        return "keyword";
      }
      return /^\p{Lu}/u.test(word) ? "variableName" : null;
    }
    const mark = stream.next() ?? "";
    state.depth = Math.max(0, state.depth + Number(mark === "{") - Number(mark === "}"));
    state.within = !".{}".includes(mark);
    return mark === "_" ? "variableName" : "*$!~⊗¬".includes(mark) ? "operator" : null;
  },
  indent: (state, after, { unit }) =>
    unit * (after.startsWith("}") ? Math.max(state.depth - 1, 0) : state.depth),
  languageData: {
    commentTokens: { line: "%" },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
    indentOnInput: /^\s*\}$/,
    wordChars: "'/",
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, class: "cep-comment" },
  { tag: tags.string, class: "cep-string" },
  { tag: tags.keyword, class: "cep-keyword" },
  { tag: tags.number, class: "cep-number" },
  { tag: tags.variableName, class: "cep-variable" },
  { tag: tags.labelName, class: "cep-label" },
  { tag: tags.operator, class: "cep-operator" },
  { tag: tags.controlOperator, class: "cep-arrow" },
]);

const FIXED: Completion[] = [
  ...[...KEYWORDS, ...OPTIONS, ...DIRECTIVES].map((label) => ({ label, boost: -1 })),
  snippetCompletion("stage #{name} = {\n\t#{}\n}", {
    label: "stage",
    detail: "… = { }",
    boost: -2,
  }),
];

function completions(context: CompletionContext, names: Name[]): CompletionResult | null {
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from);
  const code = before.replace(/"(?:[^"\\]|\\.)*"/g, '""');
  if (/[%"]/.test(code.replaceAll('""', "")) || /(^|\s)-o$/.test(code)) return null;
  const word = wordAt(before, before.length);
  if (!word && !context.explicit) return null;
  const from = line.from + (word?.index ?? before.length);
  const lead = before.slice(0, from - line.from);
  const wantsStage = /(\bstage|#interactive|#trace\s+\S+)\s+$/.test(lead);
  const wantsFact = /(^|[*$!~,{]|-o|<-)\s*$/.test(lead);
  const likely = (kind: string) => (wantsFact ? ["pred", "bwd"] : ["constructor"]).includes(kind);
  const declared = names
    .filter((name) => !wantsStage || name.kind === "stage")
    // A name that is being declared on this very line is no help.
    .filter((name) => name.line !== line.number || name.name !== word?.[0])
    .map(({ name, kind, detail }) => ({
      label: name,
      detail: detail || kind,
      boost: +likely(kind),
    }));
  // Variables are local to a rule, which began after the last period.
  const rule =
    context.state
      .sliceDoc(Math.max(0, from - 2000), from)
      .split(/\.\s/)
      .at(-1) ?? "";
  const variables = new Set(rule.replace(/%.*|"[^"]*"/g, "").match(/\b[A-Z][\w']*/g));
  const local = [...variables].map((label) => ({ label, detail: "variable" }));
  const options = wantsStage ? declared : [...declared, ...local, ...FIXED];
  // After a whole name, Enter should start a line and not pick a longer name.
  if (!context.explicit && options.some((option) => option.label === word?.[0])) return null;
  return { from, options };
}

function wordAt(text: string, offset: number) {
  return [...text.matchAll(WORD)].find((w) => w.index <= offset && offset <= w.index + w[0].length);
}

export function language(names: () => Name[]) {
  const declarations = hoverTooltip((view, position) => {
    const line = view.state.doc.lineAt(position);
    const word = wordAt(line.text, position - line.from);
    const found = names().find(({ name, detail }) => name === word?.[0] && detail);
    if (!word || !found) return null;
    const dom = document.createElement("code");
    dom.textContent = `${found.name} ${found.detail}.  % line ${found.line}`;
    return { pos: line.from + word.index, above: true, create: () => ({ dom }) };
  });
  const autocomplete = (context: CompletionContext) => completions(context, names());
  return [ceptre, ceptre.data.of({ autocomplete }), syntaxHighlighting(colours), declarations];
}
