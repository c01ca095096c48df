// What the user may do, as the engine's own table and its account of their roles have it. The engine enforces it.

import { create } from "zustand";
import { type Account, type ApiError, type Commands, ROLES, type Role } from "./generated";

/** A command, or one of the few things that the engine checks beside its table. */
export type Need = keyof Commands | keyof typeof BESIDE;

export type Place = { solution?: string | null; group?: string | null };

type Rights = {
  /** Undefined until the engine has said who is asking. */
  account?: Account;
  /** The solution and the group on screen. */
  shown: Place;
};

export const useRights = create<Rights>(() => ({ shown: {} }));

const BESIDE = {
  /** Changing what all groups share. A designer of one group may use `design.edit`, for that group alone. */
  design: { roles: ["designer"], place: "solution" },
  bodies: { roles: ["reader"], place: "group" },
  backup: { roles: ["administrator"], place: "service" },
} satisfies Record<string, { roles: Role[]; place: string }>;

const NEEDS = { ...ROLES, ...BESIDE };

/** Why the user may not, if so. What `place` leaves out is that on screen. */
export function refusalOf(need?: Need | null, place?: Place | null): string | undefined {
  return judge(useRights.getState(), need, place);
}

export function useRefusal(need?: Need | null, place?: Place | null): string | undefined {
  return useRights((rights) => judge(rights, need, place));
}

export function useMay(need: Need, place?: Place): boolean {
  return useRefusal(need, place) === undefined;
}

/** Whether this is a user of a service, and not the owner of the database. */
export function useIsUser(): boolean {
  return useRights(({ account }) => Boolean(account?.user));
}

/** Those of a solution's groups that the user may look into. */
export function useViewable<G extends { name: string }>(solution: string, groups: G[]): G[] {
  const account = useRights((rights) => rights.account);
  return groups.filter(({ name }) => !account || rolesIn(account, { solution, group: name }).length > 0);
}

export function forbidden(refusal: string): ApiError {
  return { code: "forbidden", message: refusal, hint: "An administrator can grant it.", diagnostics: [] };
}

/** The wider roles count too, as the account may be older than the solution or the group. */
export function rolesIn(account: Account, { solution, group }: Place): Role[] {
  const found = account.solutions.find(({ id }) => id === solution);
  const ofGroup = Object.entries(found?.groups ?? {}).find(([name]) => name === group)?.[1];
  return [...new Set([...account.roles, ...(found?.roles ?? []), ...(ofGroup ?? [])])];
}

function judge({ account, shown }: Rights, need?: Need | null, asked?: Place | null): string | undefined {
  if (!need || !account || account.roles.includes("administrator")) return undefined;
  const { roles, place } = NEEDS[need];
  const [held, where] = heldAt(
    account,
    place,
    asked?.solution ?? shown.solution,
    asked?.group ?? shown.group,
  );
  // Nothing is on screen that the user may not view.
  const missing = roles.filter((role) => role !== "viewer" && !held.includes(role));
  if (missing.length === 0) return undefined;
  return `This needs the ${missing.length > 1 ? "roles" : "role"} ${missing.join(" and ")}${where}`;
}

function heldAt(
  account: Account,
  place: string,
  solution: Place["solution"],
  group: Place["group"],
): [Role[], string] {
  const inParts = (solutions: Account["solutions"]): Role[] => [
    ...account.roles,
    ...solutions.flatMap(({ roles, groups }) => [roles, ...Object.values(groups)].flatMap((it) => it ?? [])),
  ];
  switch (place) {
    case "service":
      return [account.roles, " for the whole service"];
    case "anywhere":
      return [inParts(account.solutions), ""];
    case "part":
      return [inParts(account.solutions.filter(({ id }) => id === solution)), ""];
    case "solution":
    case "whole":
      return [rolesIn(account, { solution }), " for the whole solution"];
    default:
      return [rolesIn(account, { solution, group }), group ? ` in ${group}` : ""];
  }
}
