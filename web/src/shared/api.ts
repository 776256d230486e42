/** Requests to the server, as nobody, as this browser's player, or as the owner. */
import { recall, remember } from "./storage";

export class ApiError extends Error {
  constructor(
    message: string,
    /** The HTTP status, or 0 if there was no answer. */
    readonly status: number,
    readonly body: unknown = null,
  ) {
    super(message);
  }
}

export interface Options {
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

async function refusal(response: Response): Promise<ApiError> {
  const body = await response.json().catch(() => null);
  const detail = body?.detail;
  const words = Array.isArray(detail) ? detail.map((item) => item.msg).join("; ") : detail;
  const message = typeof words === "string" ? words : `The server answered ${response.status}.`;
  return new ApiError(message, response.status, body);
}

export class Client {
  constructor(
    private readonly token: () => Promise<string | null> | string | null,
    private readonly onRefused?: (token: string | null) => void,
  ) {}

  async send(method: string, path: string, body?: unknown, options?: Options): Promise<Response> {
    const token = await this.token();
    const headers = new Headers(options?.headers);
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (body !== undefined) headers.set("Content-Type", "application/json");
    const request = { method, headers, body: JSON.stringify(body), signal: options?.signal };
    const response = await fetch(path, request).catch((error) => {
      throw options?.signal?.aborted ? error : new ApiError("The server cannot be reached.", 0);
    });
    if (response.status === 401) this.onRefused?.(token);
    if (!response.ok) throw await refusal(response);
    return response;
  }

  /** The reply's JSON, or null for 204. */
  async json<T>(method: string, path: string, body?: unknown, options?: Options): Promise<T> {
    const response = await this.send(method, path, body, options).catch((error) => {
      // `onRefused` has dropped a token that the server no longer knows.
      if (error.status === 401 && this.onRefused) return this.send(method, path, body, options);
      throw error;
    });
    return response.status === 204 ? (null as T) : response.json();
  }

  get<T>(path: string, options?: Options): Promise<T> {
    return this.json("GET", path, undefined, options);
  }

  post<T>(path: string, body: unknown = {}, options?: Options): Promise<T> {
    return this.json("POST", path, body, options);
  }

  async text(path: string): Promise<string> {
    return (await this.send("GET", path)).text();
  }

  async download(path: string, name: string): Promise<void> {
    saveFile(name, await (await this.send("GET", path)).blob());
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

/** The server decodes, so that a file reads here as it does on the command line. */
export async function decodeFile(name: string, content: Blob): Promise<string> {
  if (content.size > DECODE_LIMIT) throw new Error(`${name} is larger than the limit of 1 MiB.`);
  const bytes = new Uint8Array(await content.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return (await anyone.post<{ text: string }>("/api/studio/decode", { name, data })).text;
}

let arriving: Promise<string> | null = null;

/** There is no sign-up: the first request that needs a player makes one. */
function playerToken(): Promise<string> | string {
  const known = recall<string | null>("player", null);
  if (known) return known;
  arriving ??= anyone
    .post<{ token: string }>("/api/players")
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
