// Questions, and their answers with evidence that plays.

import { h, load, note, panel, stretch } from "./dom.js";
import { drafting } from "./place.js";
import { address, get, go, remember, thumbnail } from "./server.js";

const SOURCES = {
  graph: "From the graph",
  picture: "Seen by the vision model",
  speech: "Said",
  subtitles: "In the subtitles",
  screen: "On screen",
};

export async function askView({ query }) {
  const evidence = (each) =>
    h(
      "a",
      {
        class: "hit panel",
        href: address(`/videos/${each.video}`, { t: each.start, end: each.end }),
      },
      thumbnail(each.video, (each.start + each.end) / 2),
      h(
        "div",
        {},
        h("p", {}, h("strong", {}, each.name), ` ${stretch(each.start, each.end)}`),
        h("p", {}, h("bdi", {}, each.text)),
        note(SOURCES[each.source]),
      ),
    );
  const reply = h("div", { "aria-live": "polite" });
  if (query.q) answer(reply, { q: query.q }, evidence);
  const onask = (q) => go(address("/ask", { q }));
  return [h("h1", {}, "Ask"), box(query.q, onask, { autofocus: true }), reply];
}

export function askPanel({ video }, player, query) {
  const evidence = (each) =>
    h(
      "button",
      { class: "event", onclick: () => player.play(each) },
      h("span", { dir: "auto" }, each.text),
      h("span", { class: "note" }, `${SOURCES[each.source]}, ${stretch(each.start, each.end)}`),
    );
  const reply = h("div", { class: "beside", "aria-live": "polite" });
  function onask(q) {
    remember({ q });
    answer(reply, { q, video }, evidence);
  }
  if (query.q) onask(query.q);
  return panel("Ask", box(query.q, onask), reply);
}

function box(value, onask, more = {}) {
  const text = h("input", {
    type: "text",
    name: "q",
    value,
    required: true,
    maxlength: 500,
    placeholder: "How many people are there?",
    "aria-label": "Question",
    ...more,
  });
  function onsubmit(event) {
    event.preventDefault();
    onask(text.value);
  }
  const form = h("form", { class: "row ask", onsubmit }, text, h("button", {}, "Ask"));
  return drafting("question", form);
}

function answer(element, parameters, evidence) {
  const shown = (reply) => [
    reply.answer == null
      ? h(
          "p",
          { class: "answer" },
          `No answer. Nothing in ${parameters.video ? "this video" : "the library"} bears one out.`,
        )
      : h("p", { class: "answer sentence", dir: "auto" }, reply.answer),
    reply.evidence.length > 0 &&
      h(
        "ol",
        { class: "evidence", "aria-label": "Evidence" },
        reply.evidence.map((each) => h("li", {}, evidence(each))),
      ),
    reply.cypher &&
      h(
        "details",
        { class: "ran", open: !parameters.video },
        h("summary", {}, "The Cypher that ran"),
        h("pre", {}, reply.cypher),
        h("a", { href: address("/cypher", { q: reply.cypher, parameters: "{}" }) }, "Run it yourself"),
      ),
  ];
  load(element, "Looking… The first question may load models.", get("/ask", parameters).then(shown));
}
