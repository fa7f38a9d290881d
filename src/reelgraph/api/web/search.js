// Moments, each with the reason that it was found.

import { clock, h, load, note, stretch } from "./dom.js";
import { filterFields, filtersOf } from "./filters.js";
import { createPicking } from "./picking.js";
import { address, api, get, go, request, thumbnail } from "./server.js";

const LIMIT = 20;
const MOST_MISSES = 3;
const SOURCES = { speech: "Said", subtitles: "In the subtitles", screen: "On screen" };
const PLACES = { "": "Everything", picture: "Pictures", speech: "Speech", screen: "Text on screen" };
const WAITING = "Searching… The first search loads the models.";

export async function searchView({ query }) {
  await get("/covers", { limit: 1 }); // a visitor with no token is asked for it first
  const found = h("div", { "aria-live": "polite" });
  const text = h("input", {
    type: "search",
    value: query.q,
    autofocus: true,
    required: true,
    maxlength: 2000,
    placeholder: "a dog jumps into a pool",
    "aria-label": "What happens, or is said or shown",
  });
  const place = h(
    "select",
    {},
    Object.entries(PLACES).map(([value, name]) =>
      h("option", { value, selected: value === query.in }, name),
    ),
  );
  const typedFilters = () => filtersOf(new FormData(form));
  const onsubmit = (event) => {
    event.preventDefault();
    go(address("/search", { q: text.value, in: place.value, ...typedFilters() }));
  };
  function onchange({ target }) {
    if (!target.files.length) return;
    const body = new FormData();
    body.append("image", target.files[0]);
    const post = async (asked) =>
      (await request(api("/search", asked), { method: "POST", body })).json();
    load(found, WAITING, outcome(post, typedFilters()));
  }
  const form = h(
    "form",
    { role: "search", onsubmit },
    h(
      "div",
      { class: "row ask" },
      text,
      h("button", {}, "Search"),
      h(
        "label",
        { class: "file" },
        "By picture",
        h("input", { type: "file", accept: "image/*,.heic,.heif", onchange }),
      ),
    ),
    h("div", { class: "row narrowing" }, h("label", {}, "In", place), filterFields(query)),
  );
  const { q, like, min_score } = query;
  if (q || like) {
    const ask = (asked) => get("/search", { q, like, in: query.in, min_score, ...asked });
    load(found, WAITING, outcome(ask, filtersOf(query)));
  }
  return [h("h1", {}, "Search"), form, like && liked(like), found];
}

async function outcome(ask, filters) {
  function listed(moments, missed) {
    const picking = missed ? null : createPicking(moments);
    const hits = moments.map((moment, at) => hit(moment, missed, filters, picking?.labels[at]));
    return [picking?.form, h("ol", { class: "hits" }, hits)];
  }
  const moments = await ask({ ...filters, limit: LIMIT });
  if (moments.length) return listed(moments, false);
  const misses = await ask({ ...filters, limit: MOST_MISSES, min_score: 0 });
  return [
    h("p", { class: "answer" }, "No match."),
    misses.length > 0 && [h("h2", {}, "Nearest misses"), listed(misses, true)],
  ];
}

function liked(like) {
  const [video, time] = like.split("@");
  const href = address(`/videos/${encodeURIComponent(video)}`, { t: time });
  return h("p", {}, "More like ", h("a", { href }, `the moment at ${clock(Number(time) || 0)}`));
}

function hit({ video, name, start, end, score, evidence }, missed, filters, pick) {
  const [frame] = evidence.frames;
  const { passages } = evidence;
  const { picture, meaning, words, phrase } = evidence.signals;
  const matched = [
    ...evidence.entities.map((entity) => [...entity.attributes.slice(0, 3), entity.name].join(" ")),
    ...evidence.relations.map((r) => `${r.subject} → ${r.predicate} → ${r.object}`),
  ];
  const signals = [
    picture != null && `picture's likeness ${picture.toFixed(2)}`,
    meaning != null && `${passages.length ? "meaning's" : "caption's"} likeness ${meaning.toFixed(2)}`,
    phrase > 0 && (phrase === 1 ? "the exact phrase" : "nearly the phrase"),
    words != null && !phrase && `${Math.round(words * 100)}% of the words`,
  ];
  return h(
    "li",
    {},
    h(
      "a",
      {
        class: `hit panel${missed ? " missed" : ""}`,
        href: address(`/videos/${video}`, { t: start, end }),
      },
      thumbnail(video, frame.time, Boolean(frame.thumbnail)),
      h(
        "div",
        {},
        h(
          "p",
          {},
          h("strong", {}, name),
          " ",
          h("span", { class: "unbroken" }, stretch(start, end)),
          " ",
          h("span", { class: "score" }, `${missed ? "not a match," : "score"} ${score.toFixed(2)}`),
        ),
        passages.map(({ source, text }) =>
          h("p", {}, `${SOURCES[source]}: “`, h("bdi", {}, text), "”"),
        ),
        !passages.length && frame.caption && h("p", {}, `“${frame.caption}”`),
        h(
          "ul",
          { class: "chips" },
          matched.map((each) => h("li", { class: missed ? "chip" : "chip lit" }, each)),
        ),
        note(signals.filter(Boolean).join(" · ")),
      ),
    ),
    h(
      "div",
      { class: "row actions" },
      pick,
      h(
        "a",
        { href: address("/search", { like: `${video}@${frame.time}`, ...filters }) },
        "More like this",
      ),
    ),
  );
}
