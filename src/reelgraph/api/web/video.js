// A video beside its captions and its graph. Each cited word lights up its entity, frames and box.

import { askPanel } from "./ask.js";
import { createCaption } from "./caption.js";
import { correctionForms, correctionsPanel } from "./corrections.js";
import { clock, count, fill, h, load, note, panel, problem } from "./dom.js";
import { drawGraph, revealNode } from "./graph.js";
import { confidenceText, entityLabels, withKind } from "./labels.js";
import { createLocations, spans } from "./locations.js";
import { ofVideo } from "./opening.js";
import { createPlayer } from "./player.js";
import { address, get, remember } from "./server.js";
import { createSlider } from "./slider.js";
import { spansPanel } from "./spans.js";
import { summaryPanel } from "./summary.js";
import { transcriptPanel } from "./transcript.js";
import { videoHeading } from "./video-heading.js";

const MOST_K = 100;
const TIMES_LISTED = 6;
const HINT =
  "Point at an underlined word, or reach it with the arrow keys, to see where it came from. Click it to go there.";

export const videoView = ofVideo(watch);

async function watch({ shown, versions, notices, query, signal }) {
  const [path, { version }] = [`/videos/${shown.video}`, shown];
  const [audits, events, tracks, passages, corrections] = await Promise.all([
    get(`${path}/audit`, { version }),
    get(`${path}/events`, { version }),
    get(`${path}/tracks`, { version }),
    get(`${path}/transcript`, { version }),
    get(`${path}/corrections`, { version }),
  ]);
  const isCurrent = versions.some((each) => each.current && each.version === version);
  const labels = entityLabels(shown.entities);
  const locations = createLocations(audits, tracks);
  const player = createPlayer({ shown, labels, locations }, linkedMoment(shown, query, notices), signal);
  const firstK = linkedK(query, notices);
  const timesOf = (entity) =>
    audits.find((each) => each.entity === entity)?.frames.map((frame) => frame.time) ?? [];
  const source = h(
    "p",
    { class: "note source" },
    audits.length ? HINT : "Nothing was found in its frames.",
  );

  function light(chosen) {
    const entities = chosen?.entities ?? [];
    for (const element of document.querySelectorAll("[data-entity], [data-ends]")) {
      const own = (element.dataset.entity ?? element.dataset.ends).split(" ");
      element.classList.toggle(
        "lit",
        own.some((entity) => entities.includes(entity)),
      );
    }
    if (entities.length) revealNode(entities[0]);
    const times = entities.slice(0, 1).flatMap(timesOf);
    player.light(chosen, chosen?.span ? times.filter((time) => spans(chosen.span, time)) : times);
  }

  // What was clicked or has the focus is held, so it stays lit when the pointer moves on. A finger
  // leaves as soon as it lifts, and not every browser gives a tapped button the focus.
  let [pointed, held] = [null, null];
  function pointing(chosen, onclick) {
    function show() {
      const shows = pointed ?? held;
      light(shows);
      if (shows?.entities.length) explain(shows.entities[0]);
    }
    function hold() {
      [pointed, held] = [pointed === chosen ? chosen : null, chosen];
      show();
    }
    return {
      onpointerenter({ pointerType }) {
        if (pointerType !== "touch") pointed = chosen;
        show();
      },
      onpointerleave() {
        pointed = null;
        show();
      },
      onfocusin: hold,
      onfocusout() {
        if (held === chosen) held = null;
        show();
      },
      onclick() {
        hold();
        onclick();
      },
    };
  }

  const auditLink = (entity, text) =>
    h("a", { href: address(`${path}/audit`, { version: query.version, entity }) }, text);

  let explained = null;
  function explain(entity) {
    if (entity === explained) return; // its link may be about to get the focus
    explained = entity;
    const audit = audits.find((each) => each.entity === entity);
    const times =
      timesOf(entity).slice(0, TIMES_LISTED).map(clock).join(", ") +
      (audit.frames.length > TIMES_LISTED ? " and later" : "");
    const sure =
      audit.confidence == null ? "" : ` The pixels bear it out at ${confidenceText(audit)}.`;
    fill(
      source,
      h("strong", {}, withKind(labels.get(entity), audit)),
      ` comes from ${count(audit.frames.length, "frame")}: ${times}.${sure} `,
      auditLink(entity, "Audit it"),
    );
  }

  const visit = (entity) => player.visit(entity, timesOf(entity));
  const caption = createCaption(shown, player, (entity) =>
    pointing({ entities: [entity] }, () => visit(entity)),
  );

  const correcting = h("div");
  function offerCorrections(entity) {
    const audit = audits.find((each) => each.entity === entity);
    const hint = isCurrent && audits.length > 0 && note("Click an entity to correct it.");
    const link = audit && h("p", {}, auditLink(entity, `The frames behind “${labels.get(entity)}”`));
    fill(correcting, audit ? [link, isCurrent && correctionForms(shown, audit, labels)] : hint);
  }
  offerCorrections(query.entity);
  const nodeHandlers = ({ id: entity }) =>
    pointing({ entities: [entity] }, () => {
      remember({ entity });
      offerCorrections(entity);
      visit(entity);
    });

  async function drawn(k) {
    const { entities, relations } = k ? await get(`${path}/graph`, { version, top_k: k }) : shown;
    return drawGraph(
      entities.map((e) => ({
        id: e.id,
        label: labels.get(e.id),
        weight: e.merge_count + 1,
        hint: `${withKind(labels.get(e.id), e)}, in ${count(e.merge_count + 1, "frame")}`,
      })),
      relations.map((r) => ({ from: r.subject, label: r.predicate, to: r.object })),
      nodeHandlers,
    );
  }

  const [graph, said] = [h("div", { class: "drawn" }), h("div")];
  const usual = get(`/page${path}/slider`, { version });
  function update(k) {
    caption.writeSentence(k, usual);
    load(graph, "Drawing…", drawn(k));
  }
  const slider = createSlider(firstK, (k) => {
    remember({ k });
    update(k);
  });
  usual.then(
    ({ stops }) => slider.offer(stops),
    (error) => fill(said, problem(error)),
  );
  update(firstK);
  caption.writeParagraph();

  return [
    videoHeading(shown, versions, query, notices),
    h(
      "div",
      { class: "columns" },
      h(
        "div",
        {},
        h("div", { class: "panel player" }, player.element),
        spansPanel({ shown, events, tracks, labels }, player, pointing, query),
      ),
      h(
        "div",
        {},
        // Only the current version can be asked.
        isCurrent && askPanel(shown, player, query),
        passages.length > 0 && [
          transcriptPanel(shown, passages, player, pointing, query),
          summaryPanel(shown, player),
        ],
        panel("Caption", caption.element, source),
        panel(
          "Graph",
          slider.element,
          said,
          graph,
          note("Larger entities were merged from more frames."),
          correcting,
        ),
        correctionsPanel(shown, corrections, versions),
      ),
    ),
  ];
}

/** The query, less a time that the video does not have. */
function linkedMoment({ duration }, query, notices) {
  if (!query.t || (query.t >= 0 && spans({ start: 0, end: duration }, query.t))) return query;
  notices.push(`This link names a time that the video does not have. It ends at ${clock(duration)}.`);
  return { ...query, t: null, end: null };
}

function linkedK(query, notices) {
  const k = Number(query.k);
  if (Number.isInteger(k) && k >= 1 && k <= MOST_K) return k;
  if (query.k) notices.push(`This link's k is not from 1 to ${MOST_K}, so the whole graph is shown.`);
  return null;
}
