import { Ellipsis } from "lucide-react";
import { type MouseEvent, type ReactElement, type ReactNode, useMemo, useRef, useState } from "react";
import type { Point } from "../../../api/generated";
import { useMay } from "../../../api/rights";
import { IconButton } from "../../../components/Button";
import { type Command, useCommands } from "../../../components/commands";
import { counted } from "../../../components/format";
import { Menu, MenuAt, MenuCommands } from "../../../components/Menu";
import { toastError } from "../../../components/Toasts";
import { connect } from "../actions";
import { useDesk, usePanes } from "../desk";
import { useEditor } from "../editor";
import { ELEMENT_ICONS } from "../icons";
import type { Positions } from "../positions";
import { type Named, selectLink, toggled, useSelected } from "../selection";
import { useColours } from "./colours";
import { canvasCommands, selectAllCommand } from "./commands";
import { centreOf } from "./geometry";
import { type Gesture, type Hit, hitOf, useGestures } from "./gestures";
import { useInspections } from "./inspect";
import { canvasKeys, type MenuSpot, menuSpot } from "./keys";
import { elementOf, type Lane } from "./layout";
import { useLook } from "./look";
import { type Draft, NewCard } from "./NewCard";
import { least } from "./neighbours";
import { CameraButtons, GestureMark, linkHint, Notes, Popover, Renaming } from "./overlays";
import { usePicking } from "./picking";
import { type Card, linkBetween, type Picture } from "./picture";
import type { Placement } from "./placement";
import { Scene, SmallScene } from "./Scene";
import { subjectOf, useCamera } from "./steering";
import { withMoves } from "./tiles";

type Props = {
  picture: Picture;
  placement: Placement;
  positions: Positions;
  /** A focused picture has a layout of its own, so its cards cannot be moved. */
  focus: Named | null;
  actions: Command[];
  /** Shown while there are no cards. */
  children: ReactNode;
};

export function Canvas({ picture, placement, positions, focus, actions, children }: Props): ReactElement {
  const editor = useEditor();
  const { solution } = editor.design;
  const { cards } = picture;
  const editable = useMay("design");
  const frame = useRef<HTMLDivElement>(null);
  const selected = useSelected(solution);
  const look = useLook(solution, selected);
  const subject = useMemo(() => subjectOf(picture, look.marks, focus), [picture, look.marks, focus]);
  const camera = useCamera(frame, subject);
  const { pick, current } = usePicking(solution, selected, cards, camera);
  const colours = useColours();
  const minimap = usePanes((panes) => panes.minimap);
  const [draft, setDraft] = useState<Draft | null>(null);
  const [menu, setMenu] = useState<MenuSpot | null>(null);
  const takeFocus = (): void => frame.current?.focus({ preventScroll: true });
  const hit = (event: MouseEvent<HTMLElement>): Hit<Card> => hitOf(event, event.currentTarget, camera, cards);

  function onClick({ card, link }: Hit<Card>, adding: boolean): void {
    const arrow = picture.arrows.find(({ id }) => id === link);
    if (card) pick(adding ? toggled(selected.all, elementOf(card)) : [elementOf(card)], card);
    else if (arrow) selectLink(solution.id, arrow.edge);
    else if (!adding) pick([]);
  }

  function move(moved: Card[], moves: Record<string, Point>): Promise<void> {
    camera.steered = true;
    return editor.move(
      placement.pin(moves),
      `Move ${moved.length > 1 ? counted(moved.length, "card") : moved[0]?.name}`,
    );
  }

  function onDrop(gesture: Gesture<Card>): Promise<unknown> | undefined {
    if (gesture.kind === "move") return move(gesture.cards, gesture.moves);
    if (gesture.kind !== "wire" || gesture.blocked) return undefined;
    const { from, to, over } = gesture;
    const link = over && linkBetween(from, over);
    if (link) return connect(editor, link).catch(toastError);
    begin(from.lane === "topic" ? "receive" : "topic", to, from);
    return undefined;
  }

  const { gesture, onPointerDown } = useGestures({
    camera,
    cards,
    chosen: look.chosen,
    movable: !focus,
    joins: editable ? (from, to) => linkBetween(from, to) !== null : undefined,
    onClick,
    onDrop,
    onBox: (boxed) => pick([...selected.all, ...boxed.map(elementOf)]),
  });
  const shown = useMemo(
    () => (gesture?.kind === "move" ? withMoves(picture, gesture.moves) : picture),
    [picture, gesture],
  );

  /** With no point, the new card is named in the middle of the view and placed by the layout. */
  function begin(lane: Lane, at?: Point, from?: Card): void {
    const stays = at !== undefined && !focus;
    if (stays) camera.steered = true;
    setDraft({ lane, at: at ?? centreOf(camera.visible), stays, from });
  }

  function laneAt({ x }: Point, ...lanes: Lane[]): Lane {
    const titles = picture.titles.filter(({ lane }) => lanes.includes(lane));
    return least(titles, (title) => Math.abs(centreOf(title).x - x))?.lane ?? "send";
  }

  const additions = (at?: Point): Command[] => [
    {
      section: "Design",
      needs: "design",
      title: "New topic",
      icon: ELEMENT_ICONS.topic,
      keys: ["t"],
      run: () => begin("topic", at),
    },
    {
      section: "Design",
      needs: "design",
      title: "New party",
      icon: ELEMENT_ICONS.party,
      keys: ["p"],
      run: () => begin(at ? laneAt(at, "send", "receive") : "send", at),
    },
  ];
  const selectAll = selectAllCommand(cards, () => pick(cards.map(elementOf)));
  const { view, zoom, files } = canvasCommands({ editor, camera, picture, positions, colours });
  const inspections = useInspections(selected.all.length === 1 ? current : undefined);
  useCommands([...additions(), ...inspections, selectAll, ...view, ...zoom, ...files]);

  function onDoubleClick(event: MouseEvent<HTMLElement>): void {
    const { card, link, at } = hit(event);
    if (!editable || event.shiftKey || event.ctrlKey || event.metaKey) return;
    if (card) useDesk.setState({ renaming: { element: elementOf(card), on: "canvas" } });
    else if (!link) begin(laneAt(at, "send", "topic", "receive"), at);
  }

  function onContextMenu(event: MouseEvent<HTMLElement>): void {
    event.preventDefault();
    const found = hit(event);
    if (!found.card || !look.chosen.has(found.card.element)) onClick(found, false);
    setMenu(menuSpot(event, found));
  }

  const onKeyDown = canvasKeys({
    ...{ camera, cards, current },
    movable: focus || !editable ? null : look.chosen,
    onMenu: setMenu,
    onMove: move,
    onPick: (card) => pick([elementOf(card)], card),
  });

  return (
    <>
      <div
        ref={frame}
        className="canvas"
        role="application"
        aria-label="Diagram of the solution"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it has keys of its own
        tabIndex={0}
        data-read-only={!editable || undefined}
        data-gesture={gesture?.kind}
        {...{ onPointerDown, onDoubleClick, onContextMenu, onKeyDown }}
      >
        <Scene camera={camera} picture={shown} look={look} colours={colours} gesture={gesture} />
      </div>
      <p className="visually-hidden" aria-live="polite">
        {current && `${elementOf(current).kind} ${current.name}`}
      </p>
      {cards.length === 0 && !draft && children}
      <Notes focus={focus} />
      <CameraButtons camera={camera} onFit={() => camera.fit(picture.bounds)}>
        <Menu trigger={<IconButton icon={Ellipsis} label="Arrange and export" />}>
          <MenuCommands groups={[view, files]} />
        </Menu>
      </CameraButtons>
      {minimap && cards.length > 0 && (
        <SmallScene camera={camera} picture={picture} look={look} colours={colours} />
      )}
      {gesture && <GestureMark camera={camera} gesture={gesture} hint={linkHint} />}
      {draft && (
        <Popover key={`${draft.at.x} ${draft.at.y}`} camera={camera} at={draft.at}>
          <NewCard
            draft={draft}
            pin={placement.pin}
            onClose={(byKey) => {
              setDraft((now) => (now === draft ? null : now));
              if (byKey) takeFocus();
            }}
          />
        </Popover>
      )}
      <Renaming camera={camera} card={current} onDoneByKey={takeFocus} />
      {menu && (
        <MenuAt
          x={menu.x}
          y={menu.y}
          groups={
            menu.onSomething ? [actions, inspections] : [additions(menu.at), [selectAll, ...view], files]
          }
          onClose={() => {
            setMenu(null);
            takeFocus();
          }}
        />
      )}
    </>
  );
}
