// A list of spans of the video, such as its events or its tracks, which follows the player.

import { h, stretch } from "./dom.js";

/** A time as a share of the video's length, for a style. */
export function shareOf(time, duration) {
  return `${(100 * time) / (duration || 1)}%`;
}

/** Each item is `{text, start, end, handlers}`. */
export function createTimeline(name, items, duration) {
  const rows = items.map(({ text, start, end, handlers }, at) => {
    const style = { left: shareOf(start, duration), width: shareOf(end - start, duration) };
    return h(
      "button",
      { class: "event", tabindex: at ? -1 : 0, ...handlers },
      h("span", { dir: "auto" }, text),
      h("span", { class: "note" }, stretch(start, end)),
      h("span", { class: "bar" }, h("span", { style })),
    );
  });

  // There may be hundreds, so Tab stops at one of them and the arrow keys reach the rest.
  let stop = rows[0];
  function onfocusin({ target }) {
    if (!rows.includes(target)) return;
    stop.tabIndex = -1;
    (stop = target).tabIndex = 0;
  }
  function onkeydown(event) {
    const at = rows.indexOf(stop);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    rows[to]?.focus();
  }
  const element = h(
    "div",
    {
      class: "timeline",
      role: "toolbar",
      "aria-orientation": "vertical",
      "aria-label": name,
      onfocusin,
      onkeydown,
    },
    rows,
  );

  function follow(time) {
    const begun = [];
    items.forEach(({ start, end }, at) => {
      const now = start <= time && (time < end || time === start || end >= duration);
      if (now === Boolean(rows[at].ariaCurrent)) return;
      rows[at].ariaCurrent = now ? "true" : null;
      if (now) begun.push(rows[at]);
    });
    // Scrolling would take away the row that someone is pointing at.
    if (begun.length && !element.matches(":hover, :has(:focus-visible)"))
      element.scrollTop = begun[0].offsetTop - begun[0].offsetHeight;
  }

  return { element, follow };
}
