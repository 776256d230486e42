/** What the server says of programs and plays, under the names that the studio uses. */
import type { Schemas } from "../shared/schema";

export type Program = Omit<Schemas["Recording"], "moves">;
export type Diagnostic = Schemas["Remark"];
export type Outline = Schemas["Outline"];
export type Checked = Schemas["Checked"];
export type Step = Schemas["RulesStep"];
export type Group = Schemas["FactGroup"];
export type View = Schemas["DesignerView"];
export type Table = Schemas["Table"];
/** Each player whom the computer plays, and how well. */
export type Computer = NonNullable<Schemas["Playtest"]["computer"]>;
export type Skill = Computer[string];
