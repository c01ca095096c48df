// A channel as its form holds it. Secrets are held beside it, and never become part of it.

import type { Channel, Mail, Security, Webhook, WebhookFormat } from "../../../api/generated";
import { freeName } from "../editing";

export type Secret = {
  /** Null until it is typed: the proposed variable then follows the channel's name. */
  variable: string | null;
  /** Empty leaves the value as it is. */
  value: string;
};

export type SecretKind = "webhook" | "authorization" | "secret" | "password";

export type Draft = Record<SecretKind, Secret> & {
  /** Null until it is typed. */
  name: string | null;
  kind: Channel["medium"]["kind"];
  /** The address is in `webhook.value` either way, so that it can become a secret as it is pasted. */
  isSecret: boolean;
  isAuthorized: boolean;
  format: WebhookFormat;
  hookBody: string;
  host: string;
  port: string;
  security: Security | null;
  username: string;
  ca: string;
  from: string;
  to: string;
  html: boolean;
  subject: string;
  mailBody: string;
};

export const FORMATS: Record<WebhookFormat, { label: string; help: string; example: string }> = {
  json: { label: "JSON", help: "Posts every field of the alert.", example: '{"text": "{{summary}}"}' },
  slack: { label: "Slack", help: "For an incoming webhook.", example: '{"text": "{{summary}}"}' },
  teams: {
    label: "Teams",
    help: "Posts an adaptive card to a workflow.",
    example: '{"text": "{{summary}}"}',
  },
  form: {
    label: "Form",
    help: "URL-encoded, as SMS gateways take it.",
    example: "To=%2B15550100&Body={{summary}}",
  },
};

export function draftOf(channel: Channel | undefined): Draft {
  const hook: Partial<Webhook> = channel?.medium.kind === "webhook" ? channel.medium : {};
  const mail: Partial<Mail> = channel?.medium.kind === "mail" ? channel.medium : {};
  const { smtp } = mail;
  return {
    name: channel?.name ?? null,
    kind: channel?.medium.kind ?? "webhook",
    webhook: { variable: hook.url_env ?? null, value: hook.url ?? "" },
    authorization: { variable: hook.authorization_env ?? null, value: "" },
    secret: { variable: hook.secret_env ?? null, value: "" },
    password: { variable: smtp?.password_env ?? null, value: "" },
    isSecret: Boolean(hook.url_env),
    isAuthorized: Boolean(hook.authorization_env),
    format: hook.format ?? "json",
    hookBody: hook.body ?? "",
    host: smtp?.host ?? "",
    port: `${smtp?.port ?? ""}`,
    security: smtp?.security ?? null,
    username: smtp?.username ?? "",
    ca: smtp?.ca ?? "",
    from: mail.from ?? "",
    to: mail.to?.join(", ") ?? "",
    html: mail.html ?? false,
    subject: mail.subject ?? "",
    mailBody: mail.body ?? "",
  };
}

export type Made = {
  channel: Channel;
  variables: Record<SecretKind, string>;
  /** What has been typed for the variables that the channel names. */
  values: Array<{ variable: string; value: string }>;
};

/** `others` are the solution's other channels, whose names and variables a proposal avoids. */
export function make(draft: Draft, others: Channel[]): Made {
  const usual =
    draft.kind === "mail"
      ? "Mail"
      : { json: "Webhook", form: "SMS", slack: "Slack", teams: "Teams" }[draft.format];
  const name = (
    draft.name ??
    freeName(
      usual,
      others.map((it) => it.name),
    )
  ).trim();
  const stem =
    name
      .toUpperCase()
      .match(/[A-Z][A-Z0-9]*/g)
      ?.join("_") ?? "CHANNEL";
  const variable = (kind: SecretKind, end: string): string =>
    draft[kind].variable?.trim() ?? freeName(`${stem}_${end}`, others.flatMap(variablesOf), "_");
  const variables = {
    webhook: variable("webhook", "URL"),
    authorization: variable("authorization", "AUTHORIZATION"),
    secret: variable("secret", "SECRET"),
    password: variable("password", "PASSWORD"),
  };
  const uses: Record<SecretKind, boolean> = {
    webhook: draft.kind === "webhook" && draft.isSecret,
    authorization: draft.kind === "webhook" && draft.isAuthorized,
    secret: hasSecretInBody(draft),
    password: draft.kind === "mail" && draft.username.trim() !== "",
  };
  const named = (kind: SecretKind): string | null => (uses[kind] ? variables[kind] : null);
  const values = (Object.keys(uses) as SecretKind[])
    .filter((kind) => uses[kind] && draft[kind].value !== "")
    .map((kind) => ({
      variable: variables[kind],
      value: kind === "password" ? draft[kind].value : draft[kind].value.trim(),
    }));

  const medium: Channel["medium"] =
    draft.kind === "webhook"
      ? {
          kind: "webhook",
          url: draft.isSecret ? null : draft.webhook.value.trim(),
          url_env: named("webhook"),
          authorization_env: named("authorization"),
          secret_env: named("secret"),
          format: draft.format,
          body: template(draft.hookBody),
        }
      : {
          kind: "mail",
          smtp: {
            host: draft.host.trim(),
            port: portOf(draft.port.trim()),
            security: draft.security,
            username: draft.username.trim() || null,
            password_env: named("password"),
            ca: draft.ca.trim() || null,
          },
          from: draft.from.trim() || null,
          to: draft.to.split(/[\s,;]+/).filter(Boolean),
          html: draft.html,
          subject: template(draft.subject),
          body: template(draft.mailBody),
        };
  return { channel: { name, medium }, variables, values };
}

export function hasSecretInBody(draft: Draft): boolean {
  return draft.kind === "webhook" && /\{\{\s*secret\s*\}\}/.test(draft.hookBody);
}

/** The format that an address is likely to want. */
export function formatOf(address: string): WebhookFormat | undefined {
  const host = /^https:\/\/([^/]+)\//.exec(address.trim())?.[1] ?? "";
  if (host === "hooks.slack.com") return "slack";
  return /(office|logic\.azure|powerplatform)\.com(:443)?$/.test(host) ? "teams" : undefined;
}

function variablesOf({ medium }: Channel): string[] {
  const named =
    medium.kind === "webhook"
      ? [medium.url_env, medium.authorization_env, medium.secret_env]
      : [medium.smtp.password_env];
  return named.filter((variable) => variable !== null);
}

function template(text: string): string | null {
  return text.trim() === "" ? null : text;
}

/** What is no port is sent as 0, for the engine to say what a port is. */
function portOf(text: string): number | null {
  if (text === "") return null;
  return /^\d+$/.test(text) && Number(text) < 2 ** 16 ? Number(text) : 0;
}
