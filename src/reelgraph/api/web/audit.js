// Which frames made an entity, how they were merged, and what changed between versions.

import { clock, count, h, note, panel, table } from "./dom.js";
import { address, get, thumbnail } from "./server.js";
import { videoHeading } from "./video-heading.js";

const PAGE = 50;
const OPEN_LEVELS = 4;

export async function auditView({ id, query }) {
  const path = `/videos/${id}`;
  const [shown, versions] = await Promise.all([
    get(path, { version: query.version }),
    get(`${path}/versions`),
  ]);
  const { version } = shown;
  const [audits, graph, diff] = await Promise.all([
    get(`${path}/audit`, { version }),
    get(`${path}/graph`, { version }),
    versions.length > 1 && get(`${path}/diff`, { new: version }),
  ]);
  const chosen = audits.find((each) => each.entity === query.entity) ?? audits[0];
  const links = audits.map((each) =>
    h(
      "a",
      {
        href: address(`${path}/audit`, { version: query.version, entity: each.entity }),
        "aria-current": each === chosen && "true",
      },
      each.name,
      h("span", { class: "note" }, count(each.frames.length, "frame")),
    ),
  );
  const changed =
    diff && panel(`Changes from version ${diff.old} to version ${diff.new}`, changes(diff.changes));
  return [
    videoHeading(shown, versions, query),
    h(
      "div",
      { class: "columns narrow" },
      panel("Entities", h("nav", { class: "entities", "aria-label": "Entities" }, links)),
      h(
        "div",
        {},
        chosen
          ? entityPanels(shown, chosen, graph, query)
          : note("The frames' captions name nothing."),
        changed,
      ),
    ),
  ];
}

function entityPanels(shown, audit, graph, query) {
  const graphs = new Map(graph.frames.map((frame) => [frame.id, frame]));
  const card = (frame) => {
    const own = graphs.get(frame.mention_id.replace(/-m\d+$/, ""));
    const facts = own.relations.map((r) => [r.subject, r.predicate, r.object]);
    const alone = own.mentions.filter((name) => !facts.flat().includes(name)).map((name) => [name]);
    const chip = (words) =>
      h("li", { class: words.includes(frame.mention) ? "chip lit" : "chip" }, words.join(" → "));
    const merge =
      frame.similarity == null
        ? "the first sighting"
        : `merged at similarity ${frame.similarity.toFixed(2)}`;
    const href = address(`/videos/${shown.video}`, { version: query.version, t: frame.time });
    return h(
      "li",
      { class: "hit" },
      thumbnail(shown.video, frame.time, Boolean(frame.thumbnail)),
      h(
        "div",
        {},
        h("p", {}, h("a", { href }, clock(frame.time)), ` ${frame.caption}`),
        note(`As “${frame.mention}”, ${merge}`),
        h(
          "ul",
          { class: "chips", "aria-label": "This frame's graph" },
          [...facts, ...alone].map(chip),
        ),
      ),
    );
  };
  const list = h("ul", { class: "hits" });
  const more = h("button", { class: "quiet", onclick: extend }, "Show more frames");
  function extend() {
    list.append(...audit.frames.slice(list.children.length, list.children.length + PAGE).map(card));
    more.hidden = list.children.length === audit.frames.length;
  }
  extend();
  const sure =
    audit.confidence != null && `the pixels bear it out at ${Math.round(audit.confidence * 100)}%`;
  const facts = [`From ${count(audit.frames.length, "frame")}`, sure, audit.attributes.join(", ")];
  return [
    panel(`Why “${audit.name}”`, note(facts.filter(Boolean).join(" · ")), list, more),
    panel("Merge tree", h("ul", { class: "tree" }, branch(mergeTree(audit.frames), 0))),
  ];
}

/** Replays the merges in order. Each side of one goes by its earliest mention. */
function mergeTree(frames) {
  const trees = new Map(frames.map((frame) => [frame.mention_id, { frame }]));
  for (const frame of frames.filter((each) => each.joined).sort((a, b) => a.step - b.step)) {
    trees.set(frame.joined, {
      frame,
      sides: [trees.get(frame.joined), trees.get(frame.mention_id)],
    });
  }
  return trees.get(frames[0].mention_id);
}

function branch({ frame, sides }, level) {
  if (!sides) return h("li", {}, h("strong", {}, frame.mention), ` at ${clock(frame.time)}`);
  const below = h("ul");
  const grow = () =>
    below.children.length || below.append(...sides.map((side) => branch(side, level + 1)));
  const summary = h("summary", {}, `Step ${frame.step}, similarity ${frame.similarity.toFixed(2)}`);
  return h("li", {}, h("details", { open: level < OPEN_LEVELS, ontoggle: grow }, summary, below));
}

function changes(found) {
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
