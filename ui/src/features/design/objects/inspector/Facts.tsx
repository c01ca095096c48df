// An object to read: the broker's, or one of the solution's that it does not list.

import { Plus } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { ObjectNode, PlainBinding, PolicyUse, Standing } from "../../../../api/generated";
import { Badge } from "../../../../components/Badge";
import { Button } from "../../../../components/Button";
import { Few } from "../../../../components/Few";
import { count, rate } from "../../../../components/format";
import { useEditor } from "../../editor";
import { ELEMENT_ICONS } from "../../icons";
import { Section } from "../../inspector/Section";
import { elementId, type Named, type PlainElement } from "../../selection";
import { type Estate, named } from "../estate";
import { useFigures } from "../figures";
import { ArgumentList } from "../forms/ArgumentList";
import { STANDINGS, termsOf, traitsOf } from "../words";

type Props = { estate: Estate; warnings: ReactNode };

export function Facts({ element, ...props }: Props & { element: PlainElement }): ReactNode {
  const { graph, nodes, bindings } = props.estate;
  const [node, bound] = [nodes.get(elementId(element)), bindings.get(elementId(element))];
  if (node) return <NodeFacts node={node} {...props} />;
  if (bound) return <BindingFacts binding={bound} />;
  // An operator's policy may have the name of another.
  return graph.policies
    .filter(({ policy }) => element.kind === "policy" && policy.name === element.name)
    .map((use) => <PolicyFacts key={String(use.is_operators)} use={use} {...props} />);
}

function NodeFacts({
  estate: { graph, broker },
  node,
  warnings,
}: Props & { node: ObjectNode }): ReactElement {
  const { applyOrToast } = useEditor();
  const { kind, name, standing, policy } = node;
  const figures = useFigures(elementId(node));
  const place = graph.nodes.indexOf(node);
  const routes = (near: "from" | "to", far: "from" | "to"): Lead[] =>
    graph.links
      .filter((link) => link[near] === place)
      .flatMap((link) => {
        const element = named(graph.nodes[link[far]] as ObjectNode);
        if (link.kind !== "binding")
          return { element, note: link.kind === "alternate" ? "alternate" : "dead letters" };
        return link.bindings.map(({ binding }) => ({ element, note: termsOf(binding) }));
      });
  const exchange = {
    name,
    description: null,
    type: "fanout",
    durable: true,
    auto_delete: false,
    internal: false,
    arguments: [],
    remove: false,
  };

  return (
    <>
      <Heading name={name} standing={standing}>
        {standing !== "missing" && (
          <Rows
            rows={[
              ["Type", node.type],
              ["Traits", traitsOf(node).join(", ") || "durable"],
            ]}
          />
        )}
        {standing === "missing" && kind === "exchange" && !broker && (
          <Button needs="design" icon={Plus} onClick={() => applyOrToast({ type: "add_exchange", exchange })}>
            Add it as a fanout exchange
          </Button>
        )}
      </Heading>
      {warnings}
      {figures && (
        <Section title="Now">
          {figures.depth !== undefined && (
            <Rows
              rows={[
                ["Messages", count(figures.depth)],
                ["Consumers", count(figures.consumers ?? null)],
              ]}
            />
          )}
          <Rows
            rows={[
              ["In", rate(figures.in)],
              ["Out", rate(figures.out)],
            ]}
          />
        </Section>
      )}
      {node.arguments.length > 0 && (
        <Section title="Arguments">
          <ArgumentList rows={node.arguments} />
        </Section>
      )}
      <Leads title="Policy" leads={policy === null ? [] : [{ element: { kind: "policy", name: policy } }]} />
      <Leads title="Comes from" leads={routes("to", "from")} />
      <Leads title="Goes to" leads={routes("from", "to")} />
    </>
  );
}

function BindingFacts({ binding }: { binding: PlainBinding }): ReactElement {
  return (
    <>
      <Leads title="From" leads={[{ element: { kind: "exchange", name: binding.source } }]} />
      <Leads
        title="To"
        leads={[{ element: { kind: binding.destination_type, name: binding.destination } }]}
      />
      <Section title="Routing key">
        {binding.routing_key ? (
          <p className="object-name mono">{binding.routing_key}</p>
        ) : (
          <p className="section-note">None.</p>
        )}
      </Section>
      <Section title="Arguments">
        <ArgumentList rows={binding.arguments} />
      </Section>
    </>
  );
}

function PolicyFacts({
  estate,
  use: { policy, standing, is_operators },
  warnings,
}: Props & { use: PolicyUse }): ReactElement {
  const covered = is_operators ? [] : estate.graph.nodes.filter((node) => node.policy === policy.name);
  return (
    <>
      <Heading name={policy.name} standing={is_operators ? undefined : standing}>
        {is_operators && (
          <p className="section-note">
            An operator's policy sets limits over every other. It cannot be adopted.
          </p>
        )}
        <Rows
          rows={[
            ["Pattern", policy.pattern],
            ["Target", policy.apply_to],
            ["Priority", String(policy.priority)],
          ]}
        />
      </Heading>
      {!is_operators && warnings}
      <Section title="Definition">
        <ArgumentList rows={policy.definition} />
      </Section>
      <Leads title="Applies to" leads={covered.map((node) => ({ element: named(node) }))} />
    </>
  );
}

type HeadingProps = { name: string; standing: Standing | undefined; children: ReactNode };

function Heading({ name, standing, children }: HeadingProps): ReactElement {
  return (
    <div className="section stack">
      <div>
        <div className="row">
          <h3 className="object-name grow">{name}</h3>
          {standing && (
            <Badge tone={standing === "missing" ? "bad" : standing === "listed" ? "accent" : "neutral"}>
              {STANDINGS[standing].word}
            </Badge>
          )}
        </div>
        {standing && <p className="section-note">{STANDINGS[standing].about}</p>}
      </div>
      {children}
    </div>
  );
}

export function Rows({ rows }: { rows: Array<[label: string, value: string]> }): ReactElement {
  return (
    <dl className="settings">
      {rows.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

type Lead = { element: Named; note?: string };

/** Other objects, each a click away. */
function Leads({ title, leads }: { title: string; leads: Lead[] }): ReactElement | undefined {
  const { select } = useEditor();
  if (leads.length === 0) return undefined;
  return (
    <Section title={title}>
      <Few
        className="links"
        label="objects"
        items={leads}
        text={({ element, note = "" }) => `${element.name} ${note}`}
      >
        {({ element, note }, index) => {
          const Icon = ELEMENT_ICONS[element.kind];
          return (
            <li key={index}>
              <button type="button" title={note} onClick={() => select(element)}>
                <Icon />
                <span className="truncate">{element.name}</span>
                <span className="link-note truncate">{note}</span>
              </button>
            </li>
          );
        }}
      </Few>
    </Section>
  );
}
