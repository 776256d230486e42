/** Ceptre for CodeMirror: colours and indentation. */
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const FOLLOWER = String.raw`[\p{L}\p{M}\p{N}_'’′/\\-]`;
const NAME = new RegExp(String.raw`^[\p{L}/\\]${FOLLOWER}*`, "u");
const ARROW = new RegExp(`^(?:(?:[-—–−]o|o[-—–−])(?!${FOLLOWER})|->|<-|[⊸→←])`, "u");
const KEYWORDS = "type pred bwd sense action stage context strategy signature every qui".split(" ");
const FUNCTIONS = ["min", "max", "abs"];

interface State {
  /** Of braces. */
  depth: number;
  /** Whether a rule or a declaration has begun. */
  within: boolean;
  /** Whether this is between the brackets of a rule's or a tile's options. */
  options: boolean;
  /** The directive that is being read, if one is. */
  directive: string;
  /** The last token. */
  last: string;
}

/** These words are a program's to use as names, except in the places that give them a meaning. */
function isKeywordHere(word: string, { options, directive, last }: State): boolean {
  if (options && (last === "[" || last === ",")) return true;
  if (word === "in") return /^\p{Lu}/u.test(last);
  if (word === "to") return directive === "#secret" || /^["“]/.test(last);
  return FUNCTIONS.includes(word) && /^[-+*(<=>]$/.test(last);
}

const ceptre = StreamLanguage.define<State>({
  name: "ceptre",
  startState: () => ({ depth: 0, within: false, options: false, directive: "", last: "" }),
  token(stream, state) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^%.*/)) return "comment";
    const first = !state.within;
    state.within = true;

    function style(): string | null {
      if (stream.match(/^"(?:[^"\\]|\\.)*"?|^“[^”]*”?/)) return "string";
      if (stream.match(ARROW)) return "controlOperator";
      if (stream.match("..")) return "operator";
      if (stream.match(/^\d+/)) return "number";
      if (stream.match(/^#\w*/)) {
        state.directive = stream.current();
        return "keyword";
      }
      if (stream.match(NAME)) {
        const word = stream.current();
        if (KEYWORDS.includes(word) || isKeywordHere(word, state)) return "keyword";
        if (first && stream.match(/^\s*\[|^[^.*<%"]*:/, false)) return "labelName";
        return /^\p{Lu}/u.test(word) ? "variableName" : null;
      }
      const mark = stream.next() ?? "";
      if (mark === "{") state.depth++;
      if (mark === "}" && state.depth) state.depth--;
      if (mark === "[" || mark === "]") state.options = mark === "[";
      if (".{}".includes(mark))
        Object.assign(state, { within: false, options: false, directive: "" });
      if (mark === "_") return "variableName";
      return "*$!~⊗¬".includes(mark) ? "operator" : null;
    }

    const found = style();
    state.last = stream.current();
    return found;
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

export const language = [ceptre, syntaxHighlighting(colours)];
