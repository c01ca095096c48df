import { Ellipsis } from "lucide-react";
import { type MouseEvent, type ReactElement, useMemo, useRef, useState } from "react";
import type { Point } from "../../../../api/generated";
import { useMay } from "../../../../api/rights";
import { Badge } from "../../../../components/Badge";
import { IconButton } from "../../../../components/Button";
import { type Command, useCommands } from "../../../../components/commands";
import { count, counted } from "../../../../components/format";
import { Menu, MenuAt, MenuCommands } from "../../../../components/Menu";
import { useDesk, usePanes } from "../../desk";
import { cameraCommands, selectAllCommand } from "../../diagram/commands";
import { type Gesture, type Hit, hitOf, useGestures } from "../../diagram/gestures";
import { canvasKeys, type MenuSpot, menuSpot } from "../../diagram/keys";
import { StaleMark } from "../../diagram/LiveNotes";
import { keysOf } from "../../diagram/layoutKeys";
import { CameraButtons, FocusNote, GestureMark, Renaming } from "../../diagram/overlays";
import { usePicking } from "../../diagram/picking";
import { withMoves } from "../../diagram/tiles";
import { useEditor } from "../../editor";
import type { Positions } from "../../positions";
import { type Named, type Selected, toggled } from "../../selection";
import type { Task } from "../desk";
import { type Estate, named } from "../estate";
import { useLive } from "../figures";
import type { Trace } from "../trace";
import { useFraming, usePicture } from "./framing";
import { type Look, useLook } from "./look";
import { ObjectScene, SmallObjectScene } from "./ObjectScene";
import { type Card, isSource, joins } from "./picture";

type Props = {
  estate: Estate;
  positions: Positions;
  selected: Selected;
  trace: Trace;
  /** What can be done to the selection, and what with none. */
  actions: Command[];
  additions: Command[];
  onTask: (task: Task) => void;
};

export function ObjectCanvas({
  estate,
  positions,
  selected,
  trace,
  actions,
  additions,
  onTask,
}: Props): ReactElement {
  const editor = useEditor();
  const editable = useMay("design") && estate.broker === null;
  const frame = useRef<HTMLDivElement>(null);
  const { picture, placement, focus } = usePicture(estate, positions);
  const { cards, bounds } = picture;
  const look = useLook(estate, selected.all, trace);
  const camera = useFraming(frame, picture, look, focus);
  const { pick, current } = usePicking(editor.design.solution, selected, cards, camera);
  const minimap = usePanes((panes) => panes.minimap);
  const staleSince = useLive((live) => live.staleSince);
  const [menu, setMenu] = useState<MenuSpot | null>(null);
  const movable = editable && !focus;
  const takeFocus = (): void => frame.current?.focus({ preventScroll: true });
  const hit = (event: MouseEvent<HTMLElement>): Hit<Card> => hitOf(event, event.currentTarget, camera, cards);
  const elementOf = ({ node }: Card): Named => named(node);

  function onClick({ card, link }: Hit<Card>, adding: boolean): void {
    const arrow = link ? picture.arrows.find(({ id }) => id === link) : undefined;
    if (card) pick(adding ? toggled(selected.all, elementOf(card)) : [elementOf(card)]);
    else if (arrow?.link.kind === "binding")
      pick(arrow.link.bindings.map(({ title }) => ({ kind: "binding", name: title })));
    // The other routes are settings of the card that they leave.
    else if (arrow) pick([elementOf(arrow.from)]);
    else if (!adding) pick([]);
  }

  function move(moved: Card[], moves: Record<string, Point>): Promise<void> {
    camera.steered = true;
    return editor.move(
      placement.pin(moves),
      `Move ${moved.length > 1 ? counted(moved.length, "card") : moved[0]?.name}`,
    );
  }

  function onDrop(gesture: Gesture<Card>): Promise<void> | undefined {
    if (gesture.kind === "move") return move(gesture.cards, gesture.moves);
    if (gesture.kind !== "wire" || !gesture.over) return undefined;
    const { name: destination, kind: destination_type } = gesture.over.node;
    onTask({
      type: "add",
      kind: "binding",
      preset: { source: gesture.from.name, destination, destination_type },
    });
    return undefined;
  }

  const { gesture, onPointerDown } = useGestures({
    ...{ camera, cards, movable, onClick, onDrop },
    chosen: look.chosen,
    joins: editable ? joins : undefined,
    onBox: (boxed) => pick([...selected.all, ...boxed.map(elementOf)]),
  });
  const shown = useMemo(
    () => (gesture?.kind === "move" ? withMoves(picture, gesture.moves) : picture),
    [picture, gesture],
  );

  const selectAll = selectAllCommand(cards, () => pick(cards.map(elementOf)));
  const saved = useMemo(() => keysOf(positions, "objects"), [positions]);
  const { view, zoom } = cameraCommands({
    editor,
    camera,
    bounds,
    saved,
    disabled: !editable || cards.length === 0,
  });
  useCommands([selectAll, ...view, ...zoom]);

  function onDoubleClick(event: MouseEvent<HTMLElement>): void {
    const { card } = hit(event);
    if (!card || event.shiftKey || event.ctrlKey || event.metaKey) return;
    const element = elementOf(card);
    useDesk.setState(
      editable && card.node.standing === "listed"
        ? { renaming: { element, on: "canvas" } }
        : { focus: element },
    );
  }

  function onContextMenu(event: MouseEvent<HTMLElement>): void {
    event.preventDefault();
    const found = hit(event);
    if (!found.card || !look.chosen.has(found.card.id)) onClick(found, false);
    setMenu(menuSpot(event, found));
  }

  const onKeyDown = canvasKeys({
    ...{ camera, cards, current },
    movable: movable ? look.chosen : null,
    onMenu: setMenu,
    onMove: move,
    onPick: (card) => pick([elementOf(card)]),
  });

  return (
    <>
      <div
        ref={frame}
        className="canvas"
        role="application"
        aria-label={
          estate.broker === null ? "Diagram of the solution's objects" : "Diagram of the broker's objects"
        }
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it has keys of its own
        tabIndex={0}
        data-gesture={gesture?.kind}
        data-stale={staleSince !== null || undefined}
        {...{ onPointerDown, onDoubleClick, onContextMenu, onKeyDown }}
      >
        <ObjectScene {...{ camera, look, editable, gesture }} picture={shown} />
      </div>
      <p className="visually-hidden" aria-live="polite">
        {current && `${current.node.kind} ${current.name}`}
      </p>
      <div className="canvas-notes">
        {focus && <FocusNote focus={focus} />}
        <LitNote {...look} />
        {staleSince !== null && <StaleMark since={staleSince} />}
      </div>
      {cards.length > 0 && (
        <CameraButtons camera={camera} onFit={() => camera.fit(bounds)}>
          <Menu trigger={<IconButton icon={Ellipsis} label="More of the canvas" />}>
            <MenuCommands groups={[view]} />
          </Menu>
        </CameraButtons>
      )}
      {minimap && cards.length > 0 && <SmallObjectScene {...{ camera, picture, look }} />}
      {gesture && <GestureMark camera={camera} gesture={gesture} hint={bindingHint} />}
      <Renaming camera={camera} card={current} onDoneByKey={takeFocus} />
      {menu && (
        <MenuAt
          x={menu.x}
          y={menu.y}
          groups={menu.onSomething ? [actions] : [additions, [selectAll, ...view]]}
          onClose={() => {
            setMenu(null);
            takeFocus();
          }}
        />
      )}
    </>
  );
}

function bindingHint({ from, over }: { from: Card; over: Card | undefined }): string {
  if (over) return `Bind ${over.name} to ${from.name}`;
  return isSource(from.node)
    ? "Drop on a queue or an exchange of the solution"
    : "Show everything to move cards";
}

/** What is lit may all be out of view, or too small to see. */
function LitNote({ lit, cause }: Look): ReactElement | undefined {
  if (!lit || cause === "journey") return undefined;
  const text = cause === "search" ? `${count(lit.size)} found` : `Applies to ${counted(lit.size, "object")}`;
  return <Badge tone="accent">{text}</Badge>;
}
