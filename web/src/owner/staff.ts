/** The owner and a teacher share this page, each at their own address and with their own token. */

import { Client } from "../shared/api";
import type { Schemas } from "../shared/schema";
import { recall } from "../shared/storage";

export const TOKEN_KEY = location.pathname === "/teacher" ? "teacher" : "owner";

export const staff = new Client(() => recall<string | null>(TOKEN_KEY, null));

export type Role = Schemas["Role"];

export const GAMES: Record<string, string> = {
  propositional: "Propositional",
  "first-order": "First-order",
  deduction: "Natural deduction",
};

/** The milliseconds between looks at something that players may change. */
export const WATCH = 4000;
