import { ArrowDown, ArrowUp, Ban, Copy, Ellipsis, Group, Plus, Ungroup, X } from "lucide-react";
import { type ReactElement, useLayoutEffect, useRef } from "react";
import type { Response } from "../../../api/client";
import type { Condition, ConditionRow } from "../../../api/generated";
import { Button, IconButton } from "../../../components/Button";
import { Select } from "../../../components/Field";
import { Menu, MenuItem } from "../../../components/Menu";
import { LeafFields } from "./LeafFields";
import { BLANK, childrenOf, depthOf, type Path, replace } from "./tree";
import { Finding, VerdictMark } from "./Verdict";

type Props = {
  root: Condition;
  choices: Response<"condition.form">;
  tried: ConditionRow[];
  onChange: (condition: Condition) => void;
};

type Branch = Extract<Condition, { conditions: Condition[] }>;

const BRANCHES: Record<Branch["kind"], [label: string, help: string]> = {
  all: ["All of", "Every row below holds."],
  any: ["Any of", "At least one row below holds."],
  xor: ["Xor of", "An odd number of the rows below hold. Of two, that is one and not both."],
};

export function Rows({ root, choices, tried, onChange }: Props): ReactElement {
  const results = new Map(tried.map((row) => [row.path.join("."), row]));
  const list = useRef<HTMLDivElement>(null);
  const focusNext = useRef<Path>(null);

  useLayoutEffect(() => {
    const path = focusNext.current;
    focusNext.current = null;
    if (!path) return;
    const row = list.current?.querySelector(`[data-path="${path.join(".")}"]`) ?? list.current;
    row?.querySelector<HTMLElement>("select, button")?.focus();
  });

  function put(path: Path, rows: Condition[], focus?: Path): void {
    focusNext.current = focus ?? null;
    onChange(replace(root, path, rows));
  }

  /** Adds to a branch, or makes a branch of a lone row. */
  function adders(node: Condition, path: Path): ReactElement {
    const branch: Branch = "conditions" in node ? node : { kind: "all", conditions: [node] };
    const add = (row: Condition): void =>
      put(
        path,
        [{ ...branch, conditions: [...branch.conditions, row] }],
        [...path, branch.conditions.length],
      );
    return (
      <div className="row adders">
        <Button className="button quiet small" icon={Plus} onClick={() => add(BLANK)}>
          Add row
        </Button>
        <Button
          className="button quiet small"
          icon={Group}
          disabled={path.length + 3 > choices.max_depth}
          onClick={() => add({ kind: branch.kind === "all" ? "any" : "all", conditions: [BLANK] })}
        >
          Add group
        </Button>
      </div>
    );
  }

  function actions(node: Condition, path: Path, parent: Condition | undefined): ReactElement {
    const name = rowName(path).toLowerCase();
    const index = path.at(-1) ?? 0;
    const canDeepen = path.length + depthOf(node) < choices.max_depth;
    const siblings = parent && "conditions" in parent ? parent : undefined;
    const swap = (other: number): void => {
      const conditions = siblings?.conditions.toSpliced(index, 1).toSpliced(other, 0, node);
      if (siblings && conditions) put(path.slice(0, -1), [{ ...siblings, conditions }]);
    };
    return (
      <span className="row-actions">
        <Menu align="end" trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
          {node.kind !== "not" && canDeepen && (
            <MenuItem icon={Ban} onClick={() => put(path, [{ kind: "not", condition: node }])}>
              Negate
            </MenuItem>
          )}
          {canDeepen && (
            <MenuItem icon={Group} onClick={() => put(path, [{ kind: "all", conditions: [node] }])}>
              Wrap in a group
            </MenuItem>
          )}
          {node.kind !== "leaf" && (siblings || childrenOf(node).length === 1) && (
            <MenuItem icon={Ungroup} onClick={() => put(path, childrenOf(node))}>
              {node.kind === "not" ? "Stop negating" : "Ungroup"}
            </MenuItem>
          )}
          <MenuItem icon={Copy} onClick={() => put(path, [node, node])}>
            Duplicate
          </MenuItem>
          {siblings && index > 0 && (
            <MenuItem icon={ArrowUp} onClick={() => swap(index - 1)}>
              Move up
            </MenuItem>
          )}
          {siblings && index < siblings.conditions.length - 1 && (
            <MenuItem icon={ArrowDown} onClick={() => swap(index + 1)}>
              Move down
            </MenuItem>
          )}
        </Menu>
        <IconButton
          icon={X}
          label={`Remove ${name}`}
          disabled={!parent}
          onClick={() => put(path, [], path.slice(0, -1))}
        />
      </span>
    );
  }

  function row(node: Condition, path: Path, parent?: Condition): ReactElement {
    const key = path.join(".");
    const result = results.get(key);
    // A row that has only just been added is not a mistake.
    const isBlank = node.kind === "leaf" && Object.values(node.operand).includes("");
    return (
      <div key={key}>
        <fieldset className="condition-row" aria-label={rowName(path)} data-path={key}>
          <VerdictMark verdict={isBlank ? null : result?.verdict} />
          {node.kind === "leaf" ? (
            <LeafFields
              leaf={node}
              choices={choices}
              finding={result && !isBlank && <Finding row={result} />}
              onChange={(leaf) => put(path, [{ ...leaf, kind: "leaf" }])}
            />
          ) : (
            <div className="row">
              {node.kind === "not" ? (
                <strong>Not</strong>
              ) : (
                <Select
                  aria-label="Combine"
                  value={node.kind}
                  onChange={(kind) => put(path, [{ ...node, kind: kind as Branch["kind"] }])}
                >
                  {Object.entries(BRANCHES).map(([kind, [label]]) => (
                    <option key={kind} value={kind}>
                      {label}
                    </option>
                  ))}
                </Select>
              )}
              <span className="grow branch-help muted">
                {node.kind === "not" ? "The row below does not hold." : BRANCHES[node.kind][1]}
                {result?.problem && (
                  <>
                    {" "}
                    <Finding row={result} />
                  </>
                )}
              </span>
            </div>
          )}
          {actions(node, path, parent)}
        </fieldset>
        {node.kind !== "leaf" && (
          <div className="condition-children">
            {childrenOf(node).map((child, index) => row(child, [...path, index], node))}
            {node.kind !== "not" && adders(node, path)}
          </div>
        )}
      </div>
    );
  }

  return (
    <div ref={list}>
      {row(root, [])}
      {!("conditions" in root) && adders(root, [])}
    </div>
  );
}

export function rowName(path: Path): string {
  return path.length === 0 ? "Top row" : `Row ${path.map((index) => index + 1).join(".")}`;
}
