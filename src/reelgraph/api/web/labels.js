// What the page calls each entity, so that one "person" can be told from the next.

/** By entity id. Those that share a name are numbered in order of their first frames. */
export function entityLabels(entities) {
  const ordered = entities.toSorted(
    (a, b) => a.first_seen - b.first_seen || a.id.localeCompare(b.id, "en", { numeric: true }),
  );
  return new Map(
    [...Map.groupBy(ordered, (entity) => entity.name)].flatMap(([name, own]) =>
      own.map(({ id }, at) => [id, own.length > 1 ? `${name} ${at + 1}` : name]),
    ),
  );
}

/** "man 2 (person)". A kind that only repeats the name is left out. */
export function withKind(label, { name, kind }) {
  return kind && kind !== name ? `${label} (${kind})` : label;
}

/** "94%", with a caveat if another model than the default gave it. */
export function confidenceText({ confidence, calibrated }) {
  return `${Math.round(confidence * 100)}%${calibrated ? "" : " (not calibrated for this model)"}`;
}
