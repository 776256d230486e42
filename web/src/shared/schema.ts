/** The server's routes as types. `tasks.py types` generates them from its OpenAPI document. */
import type { components, paths } from "../../generated/schema";

/** Each body and reply, under the name of its Python class. */
export type Schemas = components["schemas"];

export type Method = "get" | "post" | "patch" | "delete";

/** The routes that have this method. */
export type Route<M extends Method> = {
  [R in keyof paths]: paths[R][M] extends { responses: unknown } ? R : never;
}[keyof paths];

type Operation<M extends Method, R> = R extends keyof paths ? paths[R][M] : never;

type Json<T> = { content: { "application/json": T } };

type BodyOf<O> = O extends { requestBody: Json<infer B> }
  ? { body: B }
  : O extends { requestBody?: Json<infer B> }
    ? { body?: B }
    : { body?: never };

/** What a route takes: the values for the braces in its path, its query and its body. */
export type Parts<M extends Method, R> = BodyOf<Operation<M, R>> &
  (Operation<M, R> extends { parameters: infer P extends { path?: unknown; query?: unknown } }
    ? Pick<P, "path" | "query">
    : never);

type Responses<M extends Method, R> = Operation<M, R> extends { responses: infer T } ? T : never;

/** What a route replies: JSON, or null where it can say that there is nothing. */
export type Reply<M extends Method, R> =
  | (Responses<M, R> extends { 200: Json<infer T> } ? T : never)
  | (Responses<M, R> extends { 204: unknown } ? null : never);

/** One line of a route that streams its reply. */
export type Line<R> =
  Responses<"post", R> extends { 200: { content: { "application/x-ndjson": infer T } } }
    ? T
    : never;

/** What the last line of such a route brings. */
export type Result<R> = Extract<Line<R>, { result: unknown }>["result"];

export type StreamedRoute = {
  [R in Route<"post">]: [Line<R>] extends [never] ? never : R;
}[Route<"post">];
