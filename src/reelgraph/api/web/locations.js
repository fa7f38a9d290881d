// Where each entity is at a time. A track knows it over a span, and a sampled frame for an instant.

/** Seconds. Stored times are rounded to the millisecond. */
export const ROUNDING = 0.002;

export function spans({ start, end }, time) {
  return start - ROUNDING <= time && time <= end + ROUNDING;
}

export function createLocations(audits, tracks) {
  const boxed = audits.flatMap(({ entity, frames }) =>
    frames.filter((frame) => frame.box).map(({ time, box }) => ({ entity, time, box })),
  );
  const byTime = [...Map.groupBy(boxed, (each) => each.time)];
  const byEntity = Map.groupBy(boxed, (each) => each.entity);

  /** The boxes at a time, by entity, of what is followed then. */
  const followed = (time) =>
    new Map(
      tracks.filter((track) => spans(track, time)).map((own) => [own.entity, boxAt(own, time)]),
    );

  return {
    any: boxed.length + tracks.length > 0,
    followed,
    /** Those, and the boxes of a frame that was sampled at just this time. */
    at(time) {
      const [, sampled = []] = byTime.find(([own]) => Math.abs(own - time) <= ROUNDING) ?? [];
      return new Map([...sampled.map(({ entity, box }) => [entity, box]), ...followed(time)]);
    },
    /** The times of the frames in which any of these entities has a box, in order. */
    times: (entities) =>
      entities
        .flatMap((entity) => byEntity.get(entity) ?? [])
        .map((each) => each.time)
        .sort((a, b) => a - b),
  };
}

function boxAt({ boxes }, time) {
  const next = boxes.findIndex((each) => each.time >= time);
  if (next <= 0) return boxes.at(next).box; // at its very start, or its very end
  const [before, after] = [boxes[next - 1], boxes[next]];
  const share = (time - before.time) / (after.time - before.time);
  return before.box.map((side, at) => side + (after.box[at] - side) * share);
}
