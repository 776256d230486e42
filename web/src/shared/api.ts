/** Requests to the server, as nobody, as this browser's player, or as the owner. */
import type { Method, Parts, Reply, Result, Route, Schemas, StreamedRoute } from "./schema";
import { recall, remember } from "./storage";

export class ApiError extends Error {
  constructor(
    message: string,
    /** The HTTP status, or 0 if there was no answer. */
    readonly status: number,
    readonly body: Schemas["Conflict"] | null = null,
  ) {
    super(message);
  }
}

interface Cancellable {
  signal?: AbortSignal;
}

/** A request, whatever its route. */
interface Request extends Cancellable {
  path?: unknown;
  query?: unknown;
  body?: unknown;
}

/** The parts of a request, which can be left out where the route needs none. */
type Given<M extends Method, R> =
  object extends Parts<M, R>
    ? [parts?: Parts<M, R> & Cancellable]
    : [parts: Parts<M, R> & Cancellable];

/** The seconds between tries of a request that the server was too busy for: a minute in all. */
const BUSY_PAUSES = [0.5, 1, 2, 3, 5, 8, 10, 15, 15];

export const pause = (seconds: number) => new Promise((done) => setTimeout(done, 1000 * seconds));

/** A busy server has done nothing with the request, so sending it again is always safe. */
async function whileBusy<T>(attempt: () => Promise<T>): Promise<T> {
  for (const seconds of BUSY_PAUSES) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ApiError && (error.body?.busy || error.status === 429))) throw error;
      // Pauses differ, so that a class does not come back all at once.
      await pause(seconds * (0.5 + Math.random()));
    }
  }
  return attempt();
}

/** A route with its braces filled in, and its query. */
function addressOf(route: string, { path, query }: Request): string {
  const values = new Map(Object.entries(path ?? {}));
  const filled = route.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values.get(name)));
  const given = Object.entries(query ?? {}).filter(
    ([, value]) => value !== undefined && value !== null,
  );
  return given.length ? `${filled}?${new URLSearchParams(given)}` : filled;
}

async function refusal(response: Response): Promise<ApiError> {
  const body = await response.json().catch(() => null);
  const message = body?.detail ?? `The server answered ${response.status}.`;
  return new ApiError(message, response.status, body);
}

/** For a request that got no answer, or only part of one. */
function unreachable(error: Error): never {
  throw error.name === "AbortError" ? error : new ApiError("The server cannot be reached.", 0);
}

async function* linesOf(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  const read = () => reader?.read().catch(unreachable);
  for (let part = await read(); part && !part.done; part = await read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

export class Client {
  constructor(
    private readonly token: () => Promise<string | null> | string | null,
    private readonly onRefused?: (token: string | null) => void,
  ) {}

  get<R extends Route<"get">>(route: R, ...[parts]: Given<"get", R>) {
    return this.json<Reply<"get", R>>("GET", route, parts);
  }

  post<R extends Route<"post">>(route: R, ...[parts]: Given<"post", R>) {
    return this.json<Reply<"post", R>>("POST", route, parts);
  }

  patch<R extends Route<"patch">>(route: R, ...[parts]: Given<"patch", R>) {
    return this.json<Reply<"patch", R>>("PATCH", route, parts);
  }

  delete<R extends Route<"delete">>(route: R, ...[parts]: Given<"delete", R>) {
    return this.json<Reply<"delete", R>>("DELETE", route, parts);
  }

  /** A reply as a file, to show or to save. */
  async file<M extends "get" | "post", R extends Route<M>>(
    method: M,
    route: R,
    ...[parts]: Given<M, R>
  ): Promise<Blob> {
    return (await whileBusy(() => this.send(method.toUpperCase(), route, parts))).blob();
  }

  /** Slow work, which answers with lines of JSON: its progress, then a result or a failure. */
  stream<R extends StreamedRoute>(
    route: R,
    parts: Parts<"post", R>,
    onProgress: (done: number) => void,
    signal?: AbortSignal,
  ): Promise<Result<R>> {
    const request: Request = parts;
    return whileBusy(async () => {
      for await (const text of linesOf(await this.send("POST", route, { ...request, signal }))) {
        const line = JSON.parse(text);
        if ("result" in line) return line.result;
        if ("detail" in line) throw new ApiError(line.detail, 422, line);
        onProgress(line.done);
      }
      throw new ApiError("The connection ended before the answer came.", 0);
    });
  }

  private async json<T>(method: string, route: string, request?: Request): Promise<T> {
    const send = () => whileBusy(() => this.send(method, route, request));
    const response = await send().catch((error) => {
      // `onRefused` has dropped a token that the server no longer knows.
      if (error.status === 401 && this.onRefused) return send();
      throw error;
    });
    return response.status === 204 ? (null as T) : response.json().catch(unreachable);
  }

  private async send(method: string, route: string, request: Request = {}): Promise<Response> {
    const { body, signal } = request;
    const token = await this.token();
    const headers = new Headers();
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (body !== undefined) headers.set("Content-Type", "application/json");
    const options = { method, headers, body: JSON.stringify(body), signal };
    const response = await fetch(addressOf(route, request), options).catch(unreachable);
    if (response.status === 401) this.onRefused?.(token);
    if (!response.ok) throw await refusal(response);
    return response;
  }
}

export function saveFile(name: string, content: Blob | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const DECODE_LIMIT = 2 ** 20;

/** A file's bytes, as the routes that read files take them. */
export async function base64Of(name: string, content: Blob): Promise<string> {
  if (content.size > DECODE_LIMIT) throw new Error(`${name} is larger than the limit of 1 MiB.`);
  const bytes = new Uint8Array(await content.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** The server decodes, so that a file reads here as it does on the command line. */
export async function decodeFile(name: string, content: Blob): Promise<string> {
  const body = { name, data: await base64Of(name, content) };
  return (await anyone.post("/api/studio/decode", { body })).text;
}

let arriving: Promise<string> | null = null;

/** There is no sign-up: the first request that needs a player makes one. */
function playerToken(): Promise<string> | string {
  const known = recall<string | null>("player", null);
  if (known) return known;
  arriving ??= anyone
    .post("/api/players")
    .then(({ token }) => {
      remember("player", token);
      return token;
    })
    .finally(() => {
      arriving = null;
    });
  return arriving;
}

export const anyone = new Client(() => null);
export const owner = new Client(() => recall<string | null>("owner", null));
export const player = new Client(playerToken, (token) => {
  if (recall("player", null) === token) remember("player", null);
});
