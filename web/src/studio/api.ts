/** What the server says of programs and plays, under the names that the studio uses. */
import type { Schemas } from "../shared/schema";

export type Program = Omit<Schemas["Recording"], "moves">;
export type Diagnostic = Schemas["Remark"];
/** A name to complete: one that the program declares, or a word of the language. */
export type Name = Pick<Schemas["DeclaredName"], "name" | "kind"> &
  Partial<Schemas["DeclaredName"]>;
export type Outline = Schemas["Outline"];
export type Checked = Schemas["Checked"];
export type Step = Schemas["RulesStep"];
export type Group = Schemas["FactGroup"];
export type View = Schemas["DesignerView"];
export type Ending = NonNullable<View["ended"]>;

export const QUIESCE = "(quiesce)";
