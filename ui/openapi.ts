// Describes the HTTP API from the generated command table. The build writes it to api/openapi.json, which
// `harebell serve` embeds with the page.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createGenerator, type Definition } from "ts-json-schema-generator";
import { ROLES } from "./src/api/generated.ts";

const TABLE = join(import.meta.dirname, "src/api/generated.ts");
const SCHEMAS = "#/components/schemas/";

export async function openApi(): Promise<string> {
  // Fields may be added to any type, so a client must not refuse those that it does not know.
  const generator = createGenerator({ path: TABLE, skipTypeCheck: true, additionalProperties: true });
  const text = JSON.stringify(generator.createSchema("*").definitions).replaceAll("#/definitions/", SCHEMAS);
  const { Commands, ...schemas } = JSON.parse(text) as Record<string, Definition>;
  const commands = Object.entries(Commands?.properties ?? {}).map(([name, row]) => [
    `/api/${name}`,
    { post: command(name, row as Definition, ROLES[name as keyof typeof ROLES]) },
  ]);
  const document = {
    openapi: "3.1.0",
    info: {
      title: "Harebell",
      version: version(),
      description: "Each command takes a JSON object and answers with one. Times are Unix milliseconds.",
      license: { name: "MIT OR Apache-2.0", identifier: "MIT OR Apache-2.0" },
    },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    paths: { ...Object.fromEntries(commands), ...OTHER_PATHS },
    components: {
      schemas,
      responses: { Error: { description: "It failed.", content: json({ $ref: `${SCHEMAS}ApiError` }) } },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
  return JSON.stringify(document);
}

function command(
  name: string,
  { properties }: Definition,
  needs: { roles: string[]; place: string },
): object {
  return {
    operationId: name.replaceAll(".", "_"),
    summary: name,
    tags: [name.split(".")[0]],
    ...(needs.place === "open" ? { security: [] } : { "x-roles": needs.roles }),
    requestBody: { required: true, content: json(properties?.request) },
    responses: { 200: { description: "Done.", content: json(properties?.response) }, default: ERROR },
  };
}

function json(schema: unknown): object {
  return { "application/json": { schema } };
}

function version(): string | undefined {
  return readFileSync(join(import.meta.dirname, "../Cargo.toml"), "utf8").match(/^version = "(.+)"/m)?.[1];
}

const ERROR = { $ref: "#/components/responses/Error" };

function get(operationId: string, summary: string, type: string, more: object = {}): object {
  const responses = { 200: { description: summary, content: { [type]: {} } }, default: ERROR };
  return { get: { operationId, summary, tags: ["service"], responses, ...more } };
}

const OTHER_PATHS = {
  "/api/events": get("events", "Server-sent events, each an Event as JSON", "text/event-stream"),
  "/api/backup": get("backup", "The whole database, for an administrator", "application/vnd.sqlite3"),
  "/api/openapi.json": get("openapi", "This document", "application/json", { security: [] }),
  "/api/party": get("party", "The WebSocket of harebell-party", "", {
    parameters: ["party", "host", "instance", "solution", "group"].map((name) => ({
      name,
      in: "query",
      required: name === "party",
      schema: { type: "string" },
    })),
    responses: { 101: { description: "The party has joined." }, default: ERROR },
  }),
  "/metrics": get("metrics", "The latest readings, for Prometheus", "text/plain"),
  "/healthz": get("healthz", "Whether the service works", "", {
    security: [],
    responses: {
      200: { description: "It works.", content: { "text/plain": {} } },
      503: { description: "It is stopping, or its database does not answer.", content: { "text/plain": {} } },
    },
  }),
};
