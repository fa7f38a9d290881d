// A video beside its captions and its graph. Each cited word lights up its entity, frames and box.

import { askPanel } from "./ask.js";
import { correctionForms, correctionsPanel } from "./corrections.js";
import { clock, count, fill, h, load, note, panel } from "./dom.js";
import { drawGraph } from "./graph.js";
import { confidenceText, entityLabels, withKind } from "./labels.js";
import { createLocations, spans } from "./locations.js";
import { createPlayer } from "./player.js";
import { address, get, remember } from "./server.js";
import { spansPanel } from "./spans.js";
import { summaryPanel } from "./summary.js";
import { transcriptPanel } from "./transcript.js";
import { videoHeading } from "./video-heading.js";

const MOST_K = 12;
const TIMES_LISTED = 6;
const HINT = "Point at an underlined word to see where it came from. Click it to go there.";

export async function videoView({ id, query }) {
  const path = `/videos/${id}`;
  const [shown, versions] = await Promise.all([
    get(path, { version: query.version }),
    get(`${path}/versions`),
  ]);
  const { version } = shown;
  const [audits, events, tracks, passages, corrections] = await Promise.all([
    get(`${path}/audit`, { version }),
    get(`${path}/events`, { version }),
    get(`${path}/tracks`, { version }),
    get(`${path}/transcript`, { version }),
    get(`${path}/corrections`, { version }),
  ]);
  const isCurrent = versions.some((each) => each.current && each.version === version);
  const labels = entityLabels(shown.entities);
  const player = createPlayer({ shown, labels, locations: createLocations(audits, tracks) }, query);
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
    const times = entities.slice(0, 1).flatMap(timesOf);
    player.light(chosen, chosen?.span ? times.filter((time) => spans(chosen.span, time)) : times);
  }

  // What was clicked keeps the focus, so its box stays when the pointer moves on.
  let [pointed, focused] = [null, null];
  function pointing(chosen) {
    const enter = () => {
      light(chosen);
      if (chosen.entities.length) explain(chosen.entities[0]);
      return chosen;
    };
    return {
      onpointerenter: () => (pointed = enter()),
      onfocusin: () => (focused = enter()),
      onpointerleave() {
        pointed = null;
        light(focused);
      },
      onfocusout() {
        focused = null;
        light(pointed);
      },
    };
  }

  function explain(entity) {
    const audit = audits.find((each) => each.entity === entity);
    const times =
      timesOf(entity).slice(0, TIMES_LISTED).map(clock).join(", ") +
      (audit.frames.length > TIMES_LISTED ? " and later" : "");
    const sure =
      audit.confidence == null ? "" : ` The pixels bear it out at ${confidenceText(audit)}.`;
    const href = address(`${path}/audit`, { version: query.version, entity });
    fill(
      source,
      h("strong", {}, withKind(labels.get(entity), audit)),
      ` comes from ${count(audit.frames.length, "frame")}: ${times}.${sure} `,
      h("a", { href }, "Audit it"),
    );
  }

  const handlers = ({ id: entity }) => ({
    ...pointing({ entities: [entity] }),
    onclick: () => player.visit(entity, timesOf(entity)),
  });

  const correcting = h("div");
  function offerCorrections(entity) {
    const audit = isCurrent && audits.find((each) => each.entity === entity);
    const hint = isCurrent && audits.length > 0 && note("Click an entity to correct it.");
    fill(correcting, audit ? correctionForms(shown, audit, labels) : hint);
  }
  offerCorrections(query.entity);
  const nodeHandlers = (node) => ({
    ...handlers(node),
    onclick() {
      offerCorrections(node.id);
      handlers(node).onclick();
    },
  });

  async function written(parameters, kind) {
    const { text, citations, chapters } = await get(`${path}/caption`, { version, ...parameters });
    const letters = Array.from(text); // offsets count code points
    let done = 0;
    const upTo = (end) => letters.slice(done, (done = end)).join("");
    const cited = ({ start, end, entity }) => [
      upTo(start),
      // A line may break after a button, which would strand the full stop.
      h(
        "span",
        { class: "unbroken" },
        h(
          "button",
          { class: "cited", "data-entity": entity, ...handlers({ id: entity }) },
          upTo(end),
        ),
        /[.,;]/.test(letters[end]) && upTo(end + 1),
      ),
    ];
    const parts = text.split("\n\n").map((part, at) => {
      if (at) done += 2;
      const end = done + Array.from(part).length;
      const own = citations.filter(({ start }) => start >= done && start < end);
      const begins = chapters[at]?.start;
      const time =
        chapters.length > 1 &&
        h("button", { class: "chapter", onclick: () => player.seek(begins) }, clock(begins));
      return h("p", { class: kind }, time, own.flatMap(cited), upTo(end));
    });
    return h("div", { class: `${kind}s` }, parts);
  }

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

  const [sentence, paragraph, graph, level] = [h("div"), h("div"), h("div"), h("output")];
  const all = Math.min(MOST_K, shown.entities.length) + 1;
  const slider = h("input", {
    type: "range",
    min: 1,
    max: all,
    disabled: all === 1,
    value: query.k ?? all,
    "aria-label": "Top k entities",
  });
  const chosen = () => (slider.valueAsNumber < all ? slider.valueAsNumber : null);
  const name = () =>
    (slider.ariaValueText = level.value = chosen() ? `top ${chosen()}` : "whole graph");
  function update() {
    name();
    load(sentence, "Writing the caption…", written({ top_k: chosen() }, "sentence"));
    load(graph, "Drawing…", drawn(chosen()));
  }
  slider.addEventListener("input", name);
  slider.addEventListener("change", () => {
    remember({ k: chosen() });
    update();
  });
  update();
  load(paragraph, "Writing the paragraph…", written({ paragraph: true }, "paragraph"));

  return [
    videoHeading(shown, versions, query),
    h(
      "div",
      { class: "columns" },
      h(
        "div",
        {},
        h("div", { class: "panel" }, player.element),
        spansPanel({ shown, events, tracks, labels }, player, pointing),
      ),
      h(
        "div",
        {},
        // Only the current version can be asked.
        isCurrent && askPanel(shown, player, query),
        passages.length > 0 && [
          transcriptPanel(shown, passages, player, pointing),
          summaryPanel(shown, player),
        ],
        panel("Caption", sentence, paragraph, source),
        panel(
          "Graph",
          h("div", { class: "row slider" }, slider, level),
          graph,
          note("Larger entities were merged from more frames."),
          correcting,
        ),
        correctionsPanel(shown, corrections, versions),
      ),
    ),
  ];
}
