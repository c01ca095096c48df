import { ChevronRight, Ellipsis } from "lucide-react";
import { type ReactElement, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { Element } from "../../../../api/generated";
import { Button, IconButton } from "../../../../components/Button";
import { type Command, perform } from "../../../../components/commands";
import { Few } from "../../../../components/Few";
import { Menu, MenuCommands } from "../../../../components/Menu";
import { Needing } from "../../../../components/rights";
import { type Addable, AddDialog } from "../../AddDialog";
import { useEditor } from "../../editor";
import { KIND_NAMES } from "../../icons";
import { Inspector } from "../../inspector/Inspector";
import { useReveal } from "../../inspector/jump";
import { Section } from "../../inspector/Section";
import { elementId, isPlain, type PlainElement } from "../../selection";
import { HazardLine } from "../dock/Hazards";
import { type Estate, isListed } from "../estate";
import { ObjectPanel } from "../forms/ObjectPanel";
import { Facts } from "./Facts";
import { VhostFacts } from "./VhostFacts";

type Props = { estate: Estate | undefined; element: Element; actions: Command[] };

export function ObjectInspector({ estate, element, actions }: Props): ReactElement {
  const [adding, setAdding] = useState<Addable | null>(null);
  if (estate && isPlain(element)) return <OneObject {...{ estate, element, actions }} />;
  if (isPlain(element)) return <aside className="inspector" aria-label="Inspector" />;
  if (estate?.broker && element.kind === "solution") {
    return (
      <Panel id="vhost" element={element} header={<h2>Vhost</h2>}>
        <VhostFacts graph={estate.graph} {...estate.broker} />
      </Panel>
    );
  }
  return (
    <>
      <Inspector onAdd={setAdding} />
      {adding && <AddDialog kind={adding} onClose={() => setAdding(null)} />}
    </>
  );
}

function OneObject({
  estate,
  element,
  actions,
}: Props & { estate: Estate; element: PlainElement }): ReactElement {
  const { design, select } = useEditor();
  const id = elementId(element);
  const isEditable = !estate.broker && isListed(estate, design.solution, element);
  const hazards = estate.hazards.get(id);
  const adoption = actions.find(({ title, disabled }) => title.startsWith("Adopt") && !disabled);
  const header = (
    <>
      <button type="button" className="crumb" onClick={() => select({ kind: "solution" })}>
        {estate.broker ? "Vhost" : "Solution"}
      </button>
      <ChevronRight className="muted" />
      <h2 className="grow">{KIND_NAMES[element.kind].one}</h2>
      {adoption && (
        <Button needs="design" icon={adoption.icon} onClick={() => perform(adoption)}>
          {adoption.title}
        </Button>
      )}
      {actions.some(({ disabled }) => !disabled) && (
        <Menu align="end" trigger={<IconButton icon={Ellipsis} label={`Actions on this ${element.kind}`} />}>
          <MenuCommands groups={[actions]} />
        </Menu>
      )}
    </>
  );
  const warnings = hazards && (
    <Section title="Hazards">
      <Few className="object-hazards" label="hazards" items={hazards} text={({ text }) => text}>
        {(hazard, index) => (
          <li key={index} className="diagnostic">
            <HazardLine hazard={hazard} />
          </li>
        )}
      </Few>
    </Section>
  );

  return (
    <Panel {...{ id, element, header }}>
      {isEditable ? (
        <Needing value="design">
          <ObjectPanel element={element} />
        </Needing>
      ) : (
        <Facts estate={estate} element={element} warnings={warnings} />
      )}
    </Panel>
  );
}

type PanelProps = { id: string; element: Element; header: ReactNode; children: ReactNode };

function Panel({ id, element, header, children }: PanelProps): ReactElement {
  const body = useRef<HTMLDivElement>(null);
  const hadFocus = useRef(false);
  useReveal(body, element);
  // A rename or a link replaces the panel, and would drop the focus with it.
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is due whenever the panel is another
  useLayoutEffect(() => {
    if (hadFocus.current && document.activeElement === document.body) body.current?.focus();
  }, [id]);
  const note = (has: boolean) => (): void => {
    hadFocus.current = has;
  };
  return (
    <aside className="inspector" aria-label="Inspector" onFocus={note(true)} onBlur={note(false)}>
      <header className="page-header">{header}</header>
      <div className="inspector-body" key={id} ref={body} tabIndex={-1}>
        {children}
      </div>
    </aside>
  );
}
