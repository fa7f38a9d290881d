// Which frames made an entity, how they were merged, and what changed between versions.

import { boxedFrame, crop } from "./boxes.js";
import { comparisonPanel } from "./comparison.js";
import { correctionForms, correctionsPanel, told as toldCorrection } from "./corrections.js";
import { clock, count, h, note, panel } from "./dom.js";
import { confidenceText, entityLabels, withKind } from "./labels.js";
import { focusNext, ofVideo } from "./opening.js";
import { address, get, remember } from "./server.js";
import { videoHeading } from "./video-heading.js";

const PAGE = 50;
const OPEN_LEVELS = 4;
const OPEN_CHIPS = 8;

export const auditView = ofVideo(auditing);

async function auditing({ shown, versions, notices, query }) {
  const [path, { version }] = [`/videos/${shown.video}`, shown];
  const [audits, graph, corrections] = await Promise.all([
    get(`${path}/audit`, { version }),
    get(`${path}/graph`, { version }),
    get(`${path}/corrections`, { version }),
  ]);
  const chosen = query.entity ? audits.find((each) => each.entity === query.entity) : audits[0];
  const labels = entityLabels(shown.entities);
  const links = audits.map((each) =>
    h(
      "a",
      {
        href: address(`${path}/audit`, { version: query.version, entity: each.entity }),
        "aria-current": each === chosen && "true",
        onclick: () => focusNext(".entities [aria-current]"),
      },
      withKind(labels.get(each.entity), each),
      h("span", { class: "note" }, count(each.frames.length, "frame")),
    ),
  );
  const forms = versions.some((each) => each.current && each.version === version)
    ? chosen && correctionForms(shown, chosen, labels)
    : note("Only the current version can be corrected.");
  return [
    videoHeading(shown, versions, query, notices),
    h(
      "div",
      { class: "columns narrow" },
      panel("Entities", h("nav", { class: "entities", "aria-label": "Entities" }, links)),
      h(
        "div",
        {},
        chosen
          ? entityPanels(shown, chosen, labels.get(chosen.entity), graph, query, forms)
          : note(audits.length ? "Choose an entity." : "Nothing was found in its frames."),
        correctionsPanel(shown, corrections, versions),
        comparisonPanel(shown, versions, query),
      ),
    ),
  ];
}

function entityPanels(shown, audit, label, graph, query, forms) {
  const graphs = new Map(graph.frames.map((frame) => [frame.id, frame]));
  const cropped = audit.frames.some((frame) => frame.box);
  const card = (frame) => {
    const own = graphs.get(frame.mention_id.replace(/-m\d+$/, ""));
    const merge =
      frame.similarity == null
        ? "the first sighting"
        : `merged at similarity ${frame.similarity.toFixed(2)}`;
    const href = address(`/videos/${shown.video}`, { version: query.version, t: frame.time });
    const sources = frame.sources.map((source) => `the ${source}`).join(" and ");
    return h(
      "li",
      { class: cropped ? "hit cropped" : "hit" },
      boxedFrame(shown.video, frame, frame.box ? [{ box: frame.box, lit: true }] : []),
      cropped &&
        (frame.box
          ? crop(shown.video, frame, frame.box)
          : h("div", { class: "crop blank" }, "no box")),
      h(
        "div",
        {},
        h("p", {}, h("a", { href }, clock(frame.time)), ` ${frame.caption}`),
        note(`As “${frame.mention}”${sources && `, from ${sources}`}, ${merge}`),
        frame.context.length > 0 &&
          note(`The captioner also saw the frames at ${frame.context.map(clock).join(", ")}.`),
        frame.caption_from !== null &&
          note(`It looks like the frame at ${clock(frame.caption_from)}, and took its caption.`),
        frame.doubted.length > 0 &&
          note(`Doubted, and left out of captions: ${frame.doubted.join(", ")}.`),
        frameGraph(own, frame.mention),
      ),
    );
  };
  const list = h("ul", { class: "hits" });
  const more = h("button", { class: "quiet", onclick: showMore }, "Show more frames");
  function extend(length) {
    list.append(...audit.frames.slice(list.children.length, length).map(card));
    more.hidden = list.children.length === audit.frames.length;
  }
  function showMore() {
    const before = list.children.length;
    extend(before + PAGE);
    remember({ entity: audit.entity, frames: list.children.length });
    list.children[before].querySelector("a").focus(); // the button has moved, or gone
  }
  extend(Math.max(PAGE, Number(query.frames) || 0));
  const sure = audit.confidence != null && `the pixels bear it out at ${confidenceText(audit)}`;
  const facts = [
    `From ${count(audit.frames.length, "frame")}`,
    audit.kind && `kind: ${audit.kind}`,
    sure,
    audit.attributes.join(", "),
  ];
  return [
    panel(
      `Why “${label}”`,
      note(facts.filter(Boolean).join(" · ")),
      audit.corrections.map((each) => note(`Corrected by a user: ${toldCorrection(each)}.`)),
      forms,
      list,
      more,
    ),
    panel("Merge tree", h("ul", { class: "tree" }, branch(mergeTree(audit.frames), 0))),
  ];
}

/** A frame's facts, first those about one name. A crowd repeats them, so like ones are counted. */
function frameGraph({ mentions, relations }, name) {
  const facts = relations.map((r) => [r.subject, r.predicate, r.object]);
  const related = new Set(facts.flat());
  const alone = mentions.filter((each) => !related.has(each)).map((each) => [each]);
  const all = [...facts, ...alone].sort((a, b) => b.includes(name) - a.includes(name));
  const chips = [...Map.groupBy(all, (words) => words.join(" → "))].map(([text, same]) =>
    h(
      "li",
      { class: same[0].includes(name) ? "chip lit" : "chip" },
      same.length > 1 ? `${text} × ${same.length}` : text,
    ),
  );
  const list = (own) => h("ul", { class: "chips", "aria-label": "This frame's graph" }, own);
  const rest = chips.slice(OPEN_CHIPS);
  return [
    list(chips.slice(0, OPEN_CHIPS)),
    rest.length > 0 &&
      h("details", {}, h("summary", { class: "note" }, `${rest.length} more`), list(rest)),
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
