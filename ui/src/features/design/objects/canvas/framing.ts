// Which cards are drawn, and which of them the camera keeps in view.

import { type RefObject, useEffect, useEffectEvent, useMemo } from "react";
import { useDesk } from "../../desk";
import type { Camera } from "../../diagram/camera";
import { around, grown, overlaps } from "../../diagram/geometry";
import { type Subject, useCamera, wholeOf } from "../../diagram/steering";
import type { Positions } from "../../positions";
import type { Named } from "../../selection";
import type { Estate } from "../estate";
import { arrowState, type Look } from "./look";
import { draw, type Picture } from "./picture";
import { neighbourhood, type Placement, place } from "./placement";

type Composed = { picture: Picture; placement: Placement; focus: Named | null };

export function usePicture(estate: Estate, positions: Positions): Composed {
  const { graph } = estate;
  const wanted = useDesk((desk) => desk.focus);
  const centre = wanted
    ? graph.nodes.findIndex(({ kind, name }) => kind === wanted.kind && name === wanted.name)
    : -1;
  const focus = centre < 0 ? null : wanted;
  const placement = useMemo(() => place(graph, positions), [graph, positions]);
  const picture = useMemo(
    () =>
      centre < 0
        ? draw(estate, placement.boxes, false)
        : draw(estate, neighbourhood(estate.graph, centre), true),
    [estate, placement, centre],
  );
  useEffect(() => {
    if (focus !== wanted) useDesk.setState({ focus });
  }, [focus, wanted]);
  return { picture, placement, focus };
}

export function useFraming(
  frame: RefObject<HTMLElement | null>,
  picture: Picture,
  look: Look,
  focus: Named | null,
): Camera {
  const { marks, hops } = look;
  const subject = useMemo((): Subject => {
    const passed = picture.arrows.filter(({ id }) => hops.has(id)).map(({ to }) => to);
    const routed = [...picture.cards.filter(({ id }) => marks.has(id)), ...passed];
    if (routed.length === 0) return wholeOf(picture.bounds, focus);
    return { id: `route ${[...marks.keys()].join()}`, bounds: grown(around(routed), 16) };
  }, [picture, marks, hops, focus]);
  const camera = useCamera(frame, subject);

  // A policy and a binding have no card of their own to be brought into view.
  const follow = useEffectEvent(() => {
    const concerned =
      look.cause === "policy"
        ? picture.cards.filter(({ id }) => look.lit?.has(id))
        : picture.arrows
            .filter((arrow) => arrowState(look, arrow) === "chosen")
            .flatMap(({ from, to }) => [to, from]);
    if (!concerned.some((card) => overlaps(camera.visible, card))) camera.reveal(concerned);
  });
  const [first] = look.chosen;
  useEffect(() => {
    if (first && /^(policy|binding):/.test(first)) follow();
  }, [first]);

  return camera;
}
