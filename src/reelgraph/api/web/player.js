// The player, its filmstrip and its boxes, which all keep to one time.

import { clock, fill, h, note } from "./dom.js";
import { spans } from "./locations.js";
import { createOverlay, nextOf } from "./overlay.js";
import { api, remember, thumbnail } from "./server.js";
import { shareOf } from "./timeline.js";

const STRIP_FRAMES = 400;
/** Milliseconds. Browsers limit how often the address may change. */
const NOTING_TIME = 500;
/** Seconds by which a player may run past the end of a link's moment. */
const OVERRUN = 0.5;

export function createPlayer({ shown, locations, labels }, query, signal) {
  const [start, end] = [Number(query.t) || 0, Number(query.end) || 0];
  const overlay = createOverlay(shown, locations, labels);
  const wanted = { chosen: null, all: query.boxes === "all" };
  const file = api(`/videos/${shown.video}/file`);
  const screen = h("div", { class: shown.still ? "screen still" : "screen" });
  const cursor = h("div", { class: "cursor" });
  const said = h("p", { class: "note said" });
  const strip = h("div", { class: "strip", role: "group", "aria-label": "Sampled frames" });
  const cells = new Map();
  let video = null;
  let current = null;
  let position = start;
  const followers = new Map();
  let animation = 0;

  function cell(frame) {
    const picture = thumbnail(shown.video, frame.time, Boolean(frame.thumbnail));
    const properties = {
      class: "frame",
      title: frame.caption,
      "aria-label": [clock(frame.time), frame.caption].filter(Boolean).join(": "),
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

  /** The time of the picture on screen. A frame that stands in shows its own, whatever was asked. */
  const now = () => (video ? video.currentTime : current.time);

  function draw() {
    overlay.draw(screen.firstChild, now(), wanted);
    cancelAnimationFrame(animation);
    // `timeupdate` comes four times a second, which is too seldom for a box to keep up.
    if (video && !video.paused && video.isConnected && (wanted.all || wanted.chosen))
      animation = requestAnimationFrame(draw);
  }

  function show(picture) {
    for (const change of ["load", "loadeddata", "resize", "play", "pause", "seeking", "seeked"])
      picture.addEventListener(change, draw);
    fill(screen, picture, overlay.elements);
  }

  function follow(time) {
    position = time;
    cursor.style.left = shareOf(time, shown.duration);
    for (const follower of followers.values()) follower(time);
    const frame = shown.frames.findLast((each) => each.start <= time) ?? shown.frames[0];
    if (frame === current) return;
    if (current) cell(current).ariaCurrent = null;
    current = frame;
    cell(frame).ariaCurrent = "true";
    reveal(frame);
    const caption = frame.caption ? `was captioned “${frame.caption}”` : "has no caption.";
    fill(said, `The ${shown.still ? "picture" : `frame at ${clock(frame.time)}`} ${caption}`);
    if (video) return;
    const small = () => show(thumbnail(shown.video, frame.time, Boolean(frame.thumbnail)));
    // Few browsers draw HEIC or TIFF.
    if (shown.still && shown.path) show(h("img", { alt: shown.name, src: file, onerror: small }));
    else small();
    draw();
  }

  function seek(time) {
    if (video) video.currentTime = time;
    follow(time);
    noteTime();
  }

  // The address keeps the time for Back and reload. It keeps a link's moment while that plays.
  let [noted, timer] = [start, null];
  function noteTime() {
    const time = Math.round(position * 1000) / 1000;
    const linked = end && noted === start && spans({ start, end: end + OVERRUN }, time);
    if (signal.aborted || linked || time === noted) return;
    noted = time;
    remember({ t: time || null, end: null });
  }
  function ontimeupdate() {
    if (!video) return;
    follow(video.currentTime);
    timer ??= setTimeout(() => {
      timer = null;
      noteTime();
    }, NOTING_TIME);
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

  if (shown.still) follow(start);
  else if (shown.path) {
    video = h("video", {
      controls: true,
      playsinline: true,
      autoplay: Boolean(end),
      preload: "auto",
      "aria-label": shown.name,
      src: `${file}#t=${start}${end ? `,${end}` : ""}`,
      onerror: standIn,
      onloadedmetadata: () => video.videoWidth || standIn(), // it can play the sound alone
      ontimeupdate,
    });
    show(video);
    follow(start);
  } else standIn();

  const onchange = ({ target }) => {
    wanted.all = target.checked;
    remember({ boxes: wanted.all ? "all" : null });
    draw();
  };
  const everything = h(
    "label",
    { class: "note" },
    h("input", { type: "checkbox", checked: wanted.all, onchange }),
    " Show all boxes",
  );

  return {
    element: [
      screen,
      warning,
      !shown.still && [h("div", { class: "bar whole" }, cursor), strip],
      h("div", { class: "under" }, said, locations.any && everything),
    ],
    seek,
    /** Tell a panel's latest listener the time, now and whenever it changes. */
    lead(panel, listener) {
      followers.set(panel, listener);
      listener(position);
    },
    /** Show a WebVTT file as the player's subtitles, which its own menu can turn off. */
    subtitle(src, srclang) {
      video?.append(h("track", { kind: "subtitles", label: "Transcript", src, srclang, default: true }));
    },
    /** Go to an entity's next frame: to one with its box, unless that is on screen already. */
    visit(entity, times) {
      const boxed = locations.times([entity]);
      const time = nextOf(boxed.length && !locations.at(now()).has(entity) ? boxed : times, now());
      // Playing on would pass at once the only picture that the box is known in.
      if (boxed.includes(time) && !locations.followed(time).has(entity)) video?.pause();
      seek(time);
    },
    play(span) {
      screen.scrollIntoView({ block: "nearest" });
      if (!video)
        return seek(shown.frames.find(({ time }) => spans(span, time))?.time ?? span.start);
      seek(span.start);
      if (span.end === span.start) video.pause();
      else video.play().catch(() => {}); // a pause may cut it short
    },
    /** Draw the boxes of `{entities, span, box}`, or of nothing, and mark the frames at these times. */
    light(chosen, times) {
      wanted.chosen = chosen;
      draw();
      const lit = shown.frames.filter((frame) => times.includes(frame.time));
      if (lit.length && !lit.includes(current)) reveal(lit[0]);
      for (const [frame, each] of cells) each.classList.toggle("lit", lit.includes(frame));
      strip.classList.toggle("choosing", lit.length > 0);
    },
  };
}
