// What changed between two versions of a video, which the user chooses.

import { count, h, load, note, panel, table } from "./dom.js";
import { notice } from "./opening.js";
import { get, remember } from "./server.js";

/** It begins with the version that is shown, and the one before it if there is one. */
export function comparisonPanel({ video, version }, versions, query) {
  const numbers = versions.map((each) => String(each.version));
  const asked = [query.old, query.new].filter(Boolean);
  const known = numbers.filter((each) => asked.includes(each));
  const unknown =
    asked.length > 0 &&
    known.length < 2 &&
    notice("The two versions that this link compares are not both there.");
  if (numbers.length < 2) return unknown;
  const at = Math.max(1, numbers.indexOf(String(version)));
  const first = known.length === 2 ? known : numbers.slice(at - 1, at + 1);

  const choice = (own, value) =>
    h(
      "select",
      { onchange },
      own.map((each) => h("option", { selected: each === value }, each)),
    );
  const older = choice(numbers.slice(0, -1), first[0]);
  const newer = choice(numbers.slice(1), first[1]);
  function onchange({ target }) {
    // The lists are one apart, so at equal places they hold neighbouring versions.
    if (older.selectedIndex > newer.selectedIndex)
      older.selectedIndex = newer.selectedIndex = target.selectedIndex;
    remember({ old: older.value, new: newer.value });
    if (unknown) unknown.remove();
    compare();
  }
  const body = h("div");
  function compare() {
    const diff = get(`/videos/${video}/diff`, { old: older.value, new: newer.value });
    load(body, "Comparing…", diff.then(changes));
  }
  compare();
  const labels = [h("label", {}, "Older", older), h("label", {}, "Newer", newer)];
  return panel("Changes between versions", unknown, h("div", { class: "row" }, labels), body);
}

function changes({ changes: found }) {
  const told = (side) => {
    if (Array.isArray(side)) return side.map(told).join("; ");
    if (side === null || typeof side !== "object") return String(side ?? "–");
    return [count(side.support ?? side.merge_count + 1, "frame"), ...(side.attributes ?? [])].join(
      ", ",
    );
  };
  const rows = found.map((change) => [
    change.kind,
    change.name,
    told(change.old),
    told(change.new),
  ]);
  return rows.length ? table(["Kind", "Name", "Before", "After"], rows) : note("Nothing differs.");
}
