// The player, its filmstrip and its timeline, which all keep to one time.

import { clock, fill, h, note } from "./dom.js";
import { api, thumbnail } from "./server.js";

const STRIP_FRAMES = 400;

export function createPlayer(shown, events, start, end) {
  const screen = h("div", { class: "screen" });
  const cursor = h("div", { class: "cursor" });
  const said = h("p", { class: "note said" });
  const share = (time) => `${(100 * time) / (shown.duration || 1)}%`;
  const strip = h("div", { class: "strip", role: "group", "aria-label": "Sampled frames" });
  const cells = new Map();
  let video = null;
  let current = null;

  function cell(frame) {
    const picture = thumbnail(shown.video, frame.time, Boolean(frame.thumbnail));
    const properties = {
      class: "frame",
      title: frame.caption,
      "aria-label": `${clock(frame.time)}: ${frame.caption}`,
      onclick: () => seek(frame.time),
    };
    if (!cells.has(frame)) cells.set(frame, h("button", properties, picture, clock(frame.time)));
    return cells.get(frame);
  }

  /** Scroll the strip, and no more of the page, to a frame. Of a long one, only a part is there. */
  function reveal(frame) {
    if (cell(frame).parentNode !== strip) {
      const first = Math.max(0, shown.frames.indexOf(frame) - STRIP_FRAMES / 2);
      fill(strip, shown.frames.slice(first, first + STRIP_FRAMES).map(cell));
    }
    const { offsetLeft, offsetWidth } = cell(frame);
    const hidden =
      offsetLeft < strip.scrollLeft ||
      offsetLeft + offsetWidth > strip.scrollLeft + strip.clientWidth;
    if (hidden) strip.scrollLeft = offsetLeft - offsetWidth;
  }

  const rows = events.map((event) =>
    h(
      "button",
      { class: "event", onclick: () => seek(event.start) },
      h("span", {}, event.sentence),
      h("span", { class: "note" }, `${clock(event.start)}–${clock(event.end)}`),
      h(
        "span",
        { class: "track" },
        h("span", { style: { left: share(event.start), width: share(event.end - event.start) } }),
      ),
    ),
  );
  const timeline = h("div", { class: "timeline" }, rows);

  function follow(time) {
    cursor.style.left = share(time);
    events.forEach((event, at) => {
      const now = event.start <= time && (time < event.end || event.end >= shown.duration);
      if (now && !rows[at].ariaCurrent)
        timeline.scrollTop = rows[at].offsetTop - rows[at].offsetHeight;
      rows[at].ariaCurrent = now ? "true" : null;
    });
    const frame = shown.frames.findLast((each) => each.start <= time) ?? shown.frames[0];
    if (frame === current) return;
    if (current) cell(current).ariaCurrent = null;
    current = frame;
    cell(frame).ariaCurrent = "true";
    reveal(frame);
    fill(said, `The frame at ${clock(frame.time)} was captioned “${frame.caption}”`);
    if (!video) fill(screen, thumbnail(shown.video, frame.time, Boolean(frame.thumbnail)));
  }

  function seek(time) {
    if (video) video.currentTime = time;
    follow(time);
  }

  const warning = h("div");
  function standIn() {
    [video, current] = [null, null];
    for (const each of cells.values()) each.ariaCurrent = null;
    const cause = shown.path
      ? "This browser cannot play the file, or it has gone."
      : "This video has no file.";
    fill(warning, note(`${cause} Its sampled frames stand in.`));
    follow(start);
  }

  if (shown.path) {
    video = h("video", {
      controls: true,
      playsinline: true,
      autoplay: Boolean(end),
      preload: "auto",
      "aria-label": shown.name,
      src: `${api(`/videos/${shown.video}/file`)}#t=${start}${end ? `,${end}` : ""}`,
      onerror: standIn,
      onloadedmetadata: () => video.videoWidth || standIn(), // it can play the sound alone
      ontimeupdate: () => video && follow(video.currentTime),
    });
    fill(screen, video);
    follow(start);
  } else standIn();

  return {
    element: [screen, warning, h("div", { class: "track whole" }, cursor), strip, said],
    timeline: events.length ? timeline : note("No events were found."),
    /** Go to the first of these times that is still to come, so that asking again moves on. */
    visit: (times) => seek(times.find((time) => time > current.time) ?? times[0]),
    light(times) {
      const lit = shown.frames.filter((frame) => times.includes(frame.time));
      if (lit.length && !lit.includes(current)) reveal(lit[0]);
      for (const [frame, each] of cells) each.classList.toggle("lit", lit.includes(frame));
      strip.classList.toggle("choosing", lit.length > 0);
    },
  };
}
