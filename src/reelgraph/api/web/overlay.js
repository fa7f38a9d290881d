// What lies over the player's picture: the boxes that are asked for, or else where to find them.

import { boxedFrame, boxLayer } from "./boxes.js";
import { clock, fill, h } from "./dom.js";
import { ROUNDING, spans } from "./locations.js";

const GOLDEN_ANGLE = 137.5;

/** The first of these times that is still to come, so that asking again moves on. */
export function nextOf(times, now) {
  return times.find((time) => time > now + ROUNDING) ?? times[0];
}

export function createOverlay(shown, locations, labels) {
  const layer = boxLayer();
  const inset = h("div", { class: "inset", hidden: true });
  const hues = new Map([...labels.keys()].map((entity, at) => [entity, 180 + at * GOLDEN_ANGLE]));
  let insetShows = null;

  const drawn = (entity, box, lit) => ({
    box,
    lit,
    label: labels.get(entity),
    hue: hues.get(entity),
  });
  const within = ({ span }, time) => !span || spans(span, time);

  /** A box belongs to its own time, so one from another time comes with its own frame. */
  function elsewhere(chosen, now) {
    const times = locations.times(chosen.entities).filter((time) => within(chosen, time));
    const time = nextOf(times, now);
    if (insetShows?.chosen === chosen && insetShows.time === time) return;
    insetShows = { chosen, time };
    const names = chosen.entities.map((entity) => labels.get(entity)).join(", ");
    if (time === undefined) return fill(inset, h("p", {}, `${names}: no box`));
    const there = locations.at(time);
    const boxes = chosen.entities.filter((entity) => there.has(entity));
    fill(
      inset,
      boxedFrame(
        shown.video,
        shown.frames.find((frame) => frame.time === time),
        boxes.map((entity) => ({ box: there.get(entity), lit: true })),
      ),
      h("p", {}, `${names}: seen at ${clock(time)}`),
    );
  }

  /** `chosen` is `{entities, span, box}` or null. Without a `span`, any time will do. */
  function draw(picture, time, { chosen, all }) {
    // A frame's own boxes hold for one picture, and would only flicker in a playing video.
    const known = picture.paused === false ? locations.followed(time) : locations.at(time);
    const lit = chosen && within(chosen, time) ? chosen.entities.filter((e) => known.has(e)) : [];
    const others = all ? [...known.keys()].filter((entity) => !lit.includes(entity)) : [];
    const boxes = [...others, ...lit].map((e) => drawn(e, known.get(e), lit.includes(e)));
    if (chosen?.box && within(chosen, time)) boxes.push({ box: chosen.box, lit: true });
    layer.draw(picture, picture.seeking ? [] : boxes); // the old picture stays while it seeks
    inset.hidden = !(locations.any && chosen?.entities.length && !lit.length);
    if (!inset.hidden) elsewhere(chosen, time);
  }

  return { elements: [layer.element, inset], draw };
}
