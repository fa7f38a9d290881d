// What is said and what stands on screen, beside the player and in step with it.

import { fill, h } from "./dom.js";
import { api, remember } from "./server.js";
import { links } from "./spans.js";
import { createTimeline } from "./timeline.js";

const NAMES = { speech: "Speech", subtitles: "Subtitles", screen: "On screen" };
const EXPORTS = {
  WebVTT: { format: "vtt", transcript: true },
  SRT: { format: "srt", transcript: true },
};

/** `pointing` gives the listeners of something that shows a box in the player. */
export function transcriptPanel(shown, passages, player, pointing, query) {
  const bySource = Map.groupBy(passages, (passage) => passage.source);
  const sources = Object.keys(NAMES).filter((source) => bySource.has(source));
  const spoken = passages.find((passage) => passage.source !== "screen");
  function item({ text, start, end, box }) {
    const onclick = () => player.seek(start);
    const chosen = { entities: [], span: { start, end }, box };
    return { text, start, end, handlers: box ? pointing(chosen, onclick) : { onclick } };
  }
  const tabs = sources.map((source) =>
    h("button", { class: "quiet", onclick: () => choose(source) }, NAMES[source]),
  );
  const body = h("div");

  function list(source) {
    tabs.forEach((each, at) => (each.ariaPressed = String(sources[at] === source)));
    const timeline = createTimeline(NAMES[source], bySource.get(source).map(item), shown.duration);
    fill(body, timeline.element);
    // It can scroll to the player's time only once it is on the page.
    requestAnimationFrame(() => player.lead("transcript", timeline.follow));
  }
  function choose(source) {
    remember({ text: source });
    list(source);
  }
  list(sources.includes(query.text) ? query.text : sources[0]);

  const { video, version } = shown;
  if (spoken)
    player.subtitle(api(`/videos/${video}/export`, { version, ...EXPORTS.WebVTT }), spoken.language);
  return h(
    "section",
    { class: "panel transcript" },
    h("div", { class: "heading" }, h("h2", {}, "Transcript"), h("div", { class: "row tabs" }, tabs)),
    body,
    spoken && h("p", { class: "note" }, "Download", links(shown, EXPORTS)),
  );
}
