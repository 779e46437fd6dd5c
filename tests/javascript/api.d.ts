// The API's types, under the names that the page's JSDoc uses. Each is taken from a route, and none is written out.

import type { paths } from "./generated/schema.js";

type Json = "application/json";
type BodyOf<Path> = Path extends { post: { requestBody: { content: Record<Json, infer Body> } } } ? Body : never;
type ReplyOf<Path> = Path extends { post: { responses: { 200: { content: Record<Json, infer Reply> } } } }
  ? Reply
  : never;
type After<Start extends string, Path> = Path extends `${Start}${infer Rest}` ? Rest : never;

/** The schema calls a field with a default optional, but the server always sends it. */
type Complete<T> = T extends object ? { [Name in keyof T]-?: Complete<T[Name]> } : T;

type Sent = BodyOf<paths["/entry-values"]>;

declare global {
  namespace Api {
    type Route = After<"/v1/", keyof paths>;
    type MatterRoute = After<"matters/", Route>;
    type Body<R extends Route> = BodyOf<paths[`/v1/${R}`]>;
    type Reply<R extends Route> = Complete<ReplyOf<paths[`/v1/${R}`]>>;
    type Refusal = paths["/v1/search"]["post"]["responses"][404]["content"][Json];

    type SearchRequest = Body<"matters/search/stream">["request"];
    type Result = Reply<"matters/search">;
    type Hit = Result["hits"][number];
    type SearchedPatent = NonNullable<Result["patent"]>;
    type FullText = Reply<"text">;
    type Span = FullText["description"][number];
    type Sheet = paths["/v1/patents/{id}/drawings"]["get"]["responses"][200]["content"][Json]["sheets"][number];
    type PlacedClass = Reply<"classes">["classes"][number];

    type MatterChart = Reply<"matters/chart">;
    type Chart = MatterChart["chart"];
    type Element = Chart["elements"][number];
    type Column = Chart["documents"][number];
    type Cell = Column["cells"][number];

    type Entry = Reply<"matters/read">["entries"][number];
    type Change = Body<"matters/change">["changes"][number];
    type Outcome = Reply<"matters/change">["outcomes"][number];
    /** A search's request is kept without its defaults. */
    type SavedSearch = Complete<Omit<Sent["search"], "request">> & Pick<Sent["search"], "request">;
    /** A citation has a source or a sheet only if one is declared. */
    type Citation = Sent["citation"] & Complete<Pick<Sent["citation"], "location" | "passage">>;
    /** The value of each kind of entry. A mark is complete only once the server has it. */
    type Values = Complete<Omit<Sent, "search" | "mark" | "citation">> &
      Pick<Sent, "mark"> & { search: SavedSearch; citation: Citation };
    type Kind = keyof Values;
    type Key<K extends Kind = Kind> = [K, ...string[]];

    /** A hit, a chart's column, a watch's find or a relative: an id, and whatever else is known of it. */
    type Document = Pick<Hit, "id"> &
      Partial<Omit<Hit, "art" | "match"> & Pick<Values["new"], "art"> & Pick<Column, "too_late">>;
  }
}
