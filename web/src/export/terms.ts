/** Terms from a module's codes, and their text, which must be the kernel's to the letter. */
import type { Description, Predicate, Term } from "./description";

export interface Fact {
  predicate: string;
  arguments: Term[];
  text: string;
  copies: number;
}

export class Vocabulary {
  /** Each constructor's argument types, and each string's spelling in the program. */
  private fields = new Map<string, string[]>();
  private spellings = new Map<string, string>();

  constructor(private types: Description["types"]) {
    for (const { name, fields } of Object.values(types).flatMap((t) => t.constructors ?? [])) {
      const kinds = fields.map((field) => field.type);
      if (name.startsWith('"')) this.spellings.set(JSON.parse(name), name);
      else this.fields.set(name, kinds);
    }
  }

  /** A code less its constructor's `first` is the fields in mixed radix, the last one lowest. */
  term(code: bigint, type: string): Term {
    const member = this.types[type]?.constructors?.findLast((each) => each.first <= code);
    if (!member) return code;
    if (member.name.startsWith('"')) return JSON.parse(member.name);
    const parts: Term[] = [];
    let place = code - BigInt(member.first);
    for (const { type, low, size } of member.fields.toReversed()) {
      parts.unshift(this.term((place % BigInt(size)) + BigInt(low), type));
      place /= BigInt(size);
    }
    return parts.length ? [member.name, ...parts] : member.name;
  }

  /** As it is written in a label or a fact. */
  show(term: Term, type = ""): string {
    if (typeof term === "string") return (type === "string" && this.spellings.get(term)) || term;
    if (typeof term === "bigint") {
      const { decimal = true, zero, successor } = this.types[type] ?? {};
      if (decimal || !successor) return String(term);
      return `(${successor} `.repeat(Number(term)) + zero + ")".repeat(Number(term));
    }
    const [name = "", ...parts] = term;
    return `(${this.showAll(String(name), parts, this.fields.get(String(name)) ?? [])})`;
  }

  showAll(head: string, terms: Term[], types: string[]): string {
    return [head, ...terms.map((term, index) => this.show(term, types[index]))].join(" ");
  }

  /** As narration has it: strings without quotes, and numbers in digits. */
  tell(term: Term): string {
    return Array.isArray(term) ? this.show(term).slice(1, -1) : String(term);
  }

  /** After the arguments, a `row` says whether the fact is persistent, if it can be either. */
  fact({ name, types, persistent }: Predicate, row: Term[], copies = 1): Fact {
    const terms = row.slice(0, types.length);
    const mark = (persistent ?? row[types.length]) ? "!" : "";
    const text = mark + this.showAll(name, terms, types);
    return { predicate: name, arguments: terms, text, copies };
  }
}

/** Python's order of texts. JavaScript's own differs beyond the first 65,536 characters. */
export function compareTexts(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export function compareLists(a: string[], b: string[]): number {
  const at = a.findIndex((text, index) => text !== b[index]);
  return at < 0 ? a.length - b.length : compareTexts(a[at] ?? "", b[at] ?? "");
}
