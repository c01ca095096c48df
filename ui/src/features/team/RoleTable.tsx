import { Check } from "lucide-react";
import { type ReactElement, useState } from "react";
import type { Grant, Role, SolutionSummary } from "../../api/generated";
import { useReading } from "../../api/readings";
import { Input } from "../../components/Field";
import { EVERY_ROLE, ROLE_WORDS } from "./roles";

type Props = {
  grants: Grant[];
  /** Without it, the table only shows. */
  onChange?: (grant: Grant, on: boolean) => void;
};

type Row = Omit<Grant, "role"> & { label: string; title: string };

const FEW = 12;

/** Roles across, and the places where they hold down. */
export function RoleTable({ grants, onChange }: Props): ReactElement {
  const solutions = useReading("solution.list", {}).data?.solutions ?? [];
  const [sought, setSought] = useState("");
  const all = rowsOf(solutions, grants);
  const isGranted = (row: Row): boolean => grants.some((grant) => isAt(grant, row));
  const matching = all.filter(({ title }) => title.toLowerCase().includes(sought.trim().toLowerCase()));
  const rows = matching.filter((row, index) => index < FEW || isGranted(row));

  function cell(row: Row, role: Role): ReactElement | false {
    const isOwn = grants.some((grant) => grant.role === role && isAt(grant, row));
    const holds = grants.some((grant) => includes(grant, row, role));
    const label = `${ROLE_WORDS[role].label}: ${row.title}`;
    if (!onChange) return holds && <Check role="img" aria-label={label} />;
    return (
      <input
        type="checkbox"
        aria-label={label}
        title={holds && !isOwn ? "It comes with another of their roles" : undefined}
        checked={holds}
        disabled={holds && !isOwn}
        onChange={() => onChange({ solution: row.solution, group: row.group, role }, !isOwn)}
      />
    );
  }

  return (
    <>
      {all.length > FEW && (
        <Input
          aria-label="Find a solution or a group"
          placeholder={`Find one of ${all.length - 1} solutions and groups`}
          value={sought}
          onChange={setSought}
        />
      )}
      <table className="team-roles" aria-label="Roles">
        <thead>
          <tr>
            <th>Where</th>
            {EVERY_ROLE.map((role) => (
              <th key={role} title={ROLE_WORDS[role].help}>
                {ROLE_WORDS[role].label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={JSON.stringify([row.solution, row.group])}>
              <th scope="row" title={row.title} data-group={row.label !== row.title || undefined}>
                {rows.length < all.length ? row.title : row.label}
              </th>
              {EVERY_ROLE.map((role) => (
                <td key={role}>{cell(row, role)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <dl className="team-legend">
        {EVERY_ROLE.map((role) => (
          <div key={role}>
            <dt>{ROLE_WORDS[role].label}</dt>
            <dd>{ROLE_WORDS[role].help}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function rowsOf(solutions: SolutionSummary[], grants: Grant[]): Row[] {
  const rows: Row[] = [{ solution: null, group: null, label: "Everywhere", title: "Everywhere" }];
  for (const { id: solution, name, groups } of solutions) {
    rows.push({ solution, group: null, label: name, title: name });
    for (const { name: group } of groups)
      rows.push({ solution, group, label: group, title: `${name} / ${group}` });
  }
  // A role outlives its solution, which may be restored.
  for (const grant of grants) {
    const title = `${[grant.solution, grant.group].filter(Boolean).join(" / ")} (gone)`;
    if (!rows.some((row) => isAt(grant, row))) rows.push({ ...grant, label: title, title });
  }
  return rows;
}

function isAt(grant: Grant, { solution, group }: Row): boolean {
  return grant.solution === solution && grant.group === group;
}

function includes(grant: Grant, { solution, group }: Row, role: Role): boolean {
  const reaches = (grant.solution ?? solution) === solution && (grant.group ?? group) === group;
  return reaches && (role === "viewer" || grant.role === role || grant.role === "administrator");
}
