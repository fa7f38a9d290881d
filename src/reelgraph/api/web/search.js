// Moments, each with the reason that it was found.

import { h, load, note, stretch } from "./dom.js";
import { address, api, get, go, request, thumbnail } from "./server.js";

const LIMIT = 20;
const SOURCES = { speech: "Said", subtitles: "In the subtitles", screen: "On screen" };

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
  const onsubmit = (event) => {
    event.preventDefault();
    go(address("/search", { q: text.value }));
  };
  async function byPicture(file) {
    const body = new FormData();
    body.append("image", file);
    return listed(
      await (await request(api("/search", { limit: LIMIT }), { method: "POST", body })).json(),
    );
  }
  const onchange = ({ target }) =>
    target.files.length && load(found, "Searching…", byPicture(target.files[0]));
  if (query.q) {
    const nearest =
      !query.min_score &&
      h("a", { href: address("/search", { q: query.q, min_score: 0 }) }, "Show the nearest misses");
    const moments = get("/search", { q: query.q, min_score: query.min_score, limit: LIMIT });
    load(
      found,
      "Searching… The first search loads the models.",
      moments.then((each) => listed(each, nearest)),
    );
  }
  return [
    h("h1", {}, "Search"),
    h(
      "form",
      { class: "row ask", role: "search", onsubmit },
      text,
      h("button", {}, "Search"),
      h(
        "label",
        { class: "file" },
        "By picture",
        h("input", { type: "file", accept: "image/*,.heic,.heif", onchange }),
      ),
    ),
    found,
  ];
}

function listed(moments, nearest) {
  if (!moments.length) return h("p", {}, "No match. ", nearest);
  return h("ol", { class: "hits" }, moments.map(hit));
}

function hit({ video, name, start, end, score, evidence }) {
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
      { class: "hit panel", href: address(`/videos/${video}`, { t: start, end }) },
      thumbnail(video, frame.time, Boolean(frame.thumbnail)),
      h(
        "div",
        {},
        h(
          "p",
          {},
          h("strong", {}, name),
          ` ${stretch(start, end)} `,
          h("span", { class: "score" }, `score ${score.toFixed(2)}`),
        ),
        passages.map(({ source, text }) =>
          h("p", {}, `${SOURCES[source]}: “`, h("bdi", {}, text), "”"),
        ),
        !passages.length && frame.caption && h("p", {}, `“${frame.caption}”`),
        h(
          "ul",
          { class: "chips" },
          matched.map((each) => h("li", { class: "chip lit" }, each)),
        ),
        note(signals.filter(Boolean).join(" · ")),
      ),
    ),
  );
}
