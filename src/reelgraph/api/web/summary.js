// A video's summary and chapters. Each sentence is followed by the time that it was taken from.

import { clock, h, load, panel } from "./dom.js";
import { get } from "./server.js";

export function summaryPanel({ video, version }, player) {
  const time = (start) =>
    h("button", { class: "chapter", onclick: () => player.seek(start) }, clock(start));

  function cited({ text, citations }) {
    const letters = Array.from(text); // offsets count code points
    return h(
      "p",
      { class: "paragraph", dir: "auto" },
      citations.map(({ start, end, times }) => [letters.slice(start, end).join(""), " ", time(times[0])]),
    );
  }

  const chapter = (each) =>
    h("li", {}, time(each.start), h("details", {}, h("summary", {}, each.title), cited(each)));
  const body = h("div", { class: "summed" });
  load(
    body,
    "Summing up…",
    get(`/videos/${video}/summarize`, { version }).then((summary) => [
      cited(summary),
      h("ol", { class: "chapters", "aria-label": "Chapters" }, summary.chapters.map(chapter)),
    ]),
  );
  return panel("Summary", body);
}
