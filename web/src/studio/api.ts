/** What the studio asks of the server, and the shapes of the answers. */
import { ApiError, owner } from "../shared/api";

export interface Program {
  source: string;
  name: string;
  trace: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  message: string;
  hint: string;
  line: number;
  /** Columns and lengths count code points, from 1. */
  column: number;
  length: number;
}

export interface Name {
  name: string;
  kind: string;
  detail?: string;
  line?: number;
}

export interface Outline {
  stages: string[];
  contexts: string[];
  interactive: string[];
  strategies: string[];
  traces: string[];
  invariants: { name: string; pattern: string | null }[];
  outcomes: string[];
}

export interface Checked {
  diagnostics: Diagnostic[];
  names: Name[];
  outline: Outline | null;
}

export interface Step {
  label: string;
  player?: boolean;
  narration?: string[];
  actions?: string[];
  removed?: string[];
  added?: string[];
  enters?: string;
}

export interface Group {
  predicate: string;
  facts: { fact: string; copies: number; change: number }[];
  unlisted: number;
}

export type Ending = "quiescent" | "limit" | "violated";

export interface View {
  stage: string;
  steps: number;
  ended: Ending | null;
  violated: string | null;
  fault: string | null;
  sensor: string | null;
  player: boolean;
  moves: { label: string; odds: number; line: number }[];
  choices: number;
  unlisted: number;
  idle: string[];
  state: Group[];
}

export const QUIESCE = "(quiesce)";

export function ask<T>(route: string, body: unknown): Promise<T> {
  return owner.post<T>(`/api/studio/${route}`, body);
}

/** Slow work answers with lines of JSON: its progress, then a result or a failure. */
export async function work<T>(
  route: string,
  body: unknown,
  signal: AbortSignal,
  onProgress: (done: number) => void,
): Promise<T> {
  const response = await owner.send("POST", `/api/studio/${route}`, body, { signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    for (const event of lines.map((line) => JSON.parse(line))) {
      if ("result" in event) return event.result;
      if ("detail" in event) throw new ApiError(event.detail, 422);
      onProgress(event.done);
    }
  }
  throw new ApiError("The connection ended before the answer came.", 0);
}
