import type { Role } from "../../api/generated";

export const ROLE_WORDS: Record<Role, { label: string; help: string }> = {
  viewer: {
    label: "Viewer",
    help: "Sees the design, figures, alerts and the list of failures. Every role includes it.",
  },
  operator: {
    label: "Operator",
    help: "Resubmits, discards, purges, acknowledges, and sends test messages.",
  },
  reader: { label: "Reader", help: "Reads, searches and exports the bodies and headers of messages." },
  designer: {
    label: "Designer",
    help: "Edits the design and its alert rules. In one group, only that group's settings.",
  },
  deployer: { label: "Deployer", help: "Applies plans to the broker." },
  administrator: {
    label: "Administrator",
    help: "Has every role. Granted everywhere, also users, brokers' addresses, channels and backups.",
  },
};

export const EVERY_ROLE = Object.keys(ROLE_WORDS) as Role[];

/** Leaves out those that another includes. */
export function rolesInWords(roles: Role[]): string {
  const said = roles.includes("administrator")
    ? ["administrator" as const]
    : EVERY_ROLE.filter((role) => roles.includes(role) && (role !== "viewer" || new Set(roles).size === 1));
  return said.map((role) => ROLE_WORDS[role].label).join(", ") || "No role";
}
