// The panel under the player, which lists the events or the tracks, and offers the downloads.

import { count, fill, h, note } from "./dom.js";
import { withKind } from "./labels.js";
import { api, remember } from "./server.js";
import { createTimeline } from "./timeline.js";

const EXPORTS = {
  WebVTT: { format: "vtt" },
  SRT: { format: "srt" },
  chapters: { format: "vtt", chapters: true },
  GraphML: { format: "graphml" },
  JSON: { format: "json" },
};

/** `pointing` gives the listeners of something that shows `{entities, span}` in the player. */
export function spansPanel({ shown, events, tracks, labels }, player, pointing, query) {
  const item = (span, text, entities, onclick) => ({
    text,
    start: span.start,
    end: span.end,
    handlers: pointing({ entities, span }, onclick),
  });
  const eventItem = (event) =>
    item(event, event.sentence, [...event.entities, ...event.other_entities], () =>
      player.seek(event.start),
    );
  const trackItem = (track) =>
    item(track, withKind(labels.get(track.entity), track), [track.entity], () =>
      player.play(track),
    );

  const byKind = Map.groupBy(tracks, (track) => track.kind);
  const kind = h(
    "select",
    { "aria-label": "Kind", onchange: () => choose(true) },
    h("option", { value: "all" }, "All kinds"),
    [...byKind].map(([name, own]) =>
      h("option", { value: name, selected: name === query.kind }, `${name} (${own.length})`),
    ),
  );
  const tab = (text, ofTracks) =>
    h("button", { class: "quiet", onclick: () => choose(ofTracks) }, text);
  const tabs = [
    tab(count(events.length, "event"), false),
    tab(count(tracks.length, "track"), true),
  ];
  const [body, downloads] = [h("div"), h("p", { class: "note" })];

  function list(ofTracks) {
    tabs.forEach((each, at) => (each.ariaPressed = String(at === Number(ofTracks))));
    kind.hidden = !ofTracks || byKind.size < 2;
    const items = ofTracks
      ? (byKind.get(kind.value) ?? tracks).map(trackItem)
      : events.map(eventItem);
    const timeline = createTimeline(ofTracks ? "Tracks" : "Events", items, shown.duration);
    fill(body, items.length ? timeline.element : note("No events were found."));
    player.lead("spans", timeline.follow);
    const mot = { MOTChallenge: { format: "mot", kind: ofTracks ? kind.value : "all" } };
    fill(downloads, "Download", links(shown, { ...EXPORTS, ...(tracks.length && mot) }));
  }
  function choose(ofTracks) {
    const narrowed = ofTracks && kind.value !== "all";
    remember({ list: ofTracks ? "tracks" : "events", kind: narrowed ? kind.value : null });
    list(ofTracks);
  }
  list(tracks.length > 0 && (query.list ? query.list === "tracks" : !events.length));

  const heading = tracks.length
    ? h(
        "div",
        { class: "heading" },
        h("h2", {}, "Events and tracks"),
        h("div", { class: "row tabs" }, kind, tabs),
      )
    : h("h2", {}, "Events");
  return h("section", { class: "panel" }, heading, body, downloads);
}

export function links({ video, version }, formats) {
  return Object.entries(formats).flatMap(([label, options], at) => [
    at ? " · " : " ",
    h("a", { href: api(`/videos/${video}/export`, { version, ...options }), download: "" }, label),
  ]);
}
