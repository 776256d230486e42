/** What the server sends, under the names that these pages use. */
import type { Schemas } from "../shared/schema";

export type Play = Schemas["CatabotPlay"];
export type View = Play["view"];
export type Kind = View["game"];
export type PlainView = Schemas["PlainView"];
export type FuelView = Schemas["FuelView"];
export type FuelBlock = Schemas["FuelBlock"];
export type BuildingView = Schemas["BuildingView"];
export type Piece = Schemas["BuildingPiece"];
export type Result = Schemas["PlayResult"];
export type Trick = Schemas["DerivedRule"];
export type Hint = Schemas["CatabotHint"];
export type Contest = Schemas["PublicContest"];
export type Entry = Schemas["Entry"];
export type Progress = Schemas["LevelMap"];

/** A campaign's level has a lesson, and a contest's has none. */
export type Level = Omit<Schemas["MapLevel"], "lesson"> & { lesson?: string };

/** A shape or a stack of the building game, or on the bench a gap, which may be `next` to fill. */
export interface Part extends Omit<Schemas["BuildingPart"], "parts"> {
  next?: boolean;
  parts: Part[];
}

/** The routes that all games share may bring a play of any. */
export function asCatabotPlay(play: { view: object }): Play {
  if (!isCatabotPlay(play)) throw new Error("This play is of another game.");
  return play;
}

const isCatabotPlay = (play: { view: object }): play is Play => "game" in play.view;
