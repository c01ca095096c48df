import { join } from "node:path";
import type { APIRequestContext } from "@playwright/test";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { command } from "./canvas";
import { expect, SHOP, test } from "./harness";
import { folder } from "./node";

/** Runs commands, and holds each request and answer against the service's own description of them. */
async function checked(http: APIRequestContext, url: URL) {
  const document = await (await http.get(`${url.origin}/api/openapi.json`)).json();
  const ajv = new Ajv2020({ strict: false }).addSchema(document, "api");
  const faults = (place: string, value: unknown): unknown =>
    ajv.validate({ $ref: `api#/${place}/content/application~1json/schema` }, value) ? [] : ajv.errors;
  const headers = { Authorization: `Bearer ${url.hash.replace("#token=", "")}` };
  async function call(name: string, data: object): Promise<boolean> {
    const operation = `paths/~1api~1${name}/post`;
    expect(faults(`${operation}/requestBody`, data), name).toEqual([]);
    const response = await http.post(`${url.origin}/api/${name}`, { data, headers });
    const place = response.ok() ? `${operation}/responses/200` : "components/responses/Error";
    expect(faults(place, await response.json()), name).toEqual([]);
    return response.ok();
  }
  return { document, faults, call };
}

test("the OpenAPI document is valid, and real answers fit it", async ({ request, harebell }) => {
  const { document, faults, call } = await checked(request, new URL(harebell.url));
  expect(await new Validator().validate(document)).toEqual({ valid: true });
  expect(faults("paths/~1api~1health.get/post/responses/200", { state: "fine" })).not.toEqual([]);

  await harebell.import(`${SHOP}\n[groups.Described]\nlocal = true\ninstance = "Described"\n`);
  await harebell.cli("deploy", "--group", "Described", "--yes");
  const group = "Described";
  expect(await call("health.endpoint", { group, endpoint: { kind: "topic", name: "Orders" } })).toBe(true);
  expect(await call("health.endpoint", { group, endpoint: { kind: "topic", name: "None" } })).toBe(false);

  // Every command that only looks, and needs no more than a group.
  const answered: string[] = [];
  for (const path of Object.keys(document.paths)) {
    const name = path.replace("/api/", "");
    const looks = document.paths[path].post?.["x-role"] === "viewer" || /\.(list|get)$/.test(name);
    const fits = () => String(faults(`paths/~1api~1${name}/post/requestBody`, { group })) === "";
    if (looks && fits() && (await call(name, { group }))) answered.push(name);
  }
  expect(answered).toEqual(
    expect.arrayContaining(["design.get", "health.get", "queues.list", "alerts.list"]),
  );
});

test("the page saves a backup that restores", async ({ page, harebell }) => {
  await harebell.open(SHOP);
  const [download] = await Promise.all([page.waitForEvent("download"), command(page, "Back up")]);
  expect(download.suggestedFilename()).toMatch(/^harebell-\d{4}-\d\d-\d\d\.db$/);
  const elsewhere = ["--data-dir", join(folder(), "restored")];
  await harebell.cli("restore-backup", await download.path(), "--yes", ...elsewhere);
  expect(await harebell.cli("export", ...elsewhere)).toBe(await harebell.exported());
});
