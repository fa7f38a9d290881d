// The part of a drawing that is in sight, which can be dragged and zoomed.

import { h } from "./dom.js";

/** A zoom is in pixels for each unit of the drawing. Below `READABLE`, labels are too small. */
const [LEAST, READABLE, ROOMY, MOST] = [0.05, 0.75, 1.2, 8];
const MARGIN = 8;

/** `boxes` are `{x, y, width, height}`, the most important first. */
export function createViewport(picture, boxes) {
  const whole = around(boxes);
  let [x, y, zoom] = [0, 0, 1];
  let size = { width: 0, height: 0 };
  let moved = false;
  const hint = h("span", { class: "note", hidden: true }, "Drag to see the rest.");

  function show() {
    const [width, height] = [size.width / zoom, size.height / zoom];
    picture.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
    const over = (offset, own, room) => 2 * Math.abs(offset) + own - 2 * MARGIN > room;
    hint.hidden = !(over(x - whole.x, whole.width, width) || over(y - whole.y, whole.height, height));
  }
  const fitting = ({ width, height }) => Math.min(ROOMY, size.width / width, size.height / height);

  /** All of it if that can be read, and otherwise as many of the first boxes as can. */
  function open() {
    zoom = Math.max(READABLE, fitting(whole));
    const part = boxes.reduce(
      (kept, box) => (fitting(around([...kept, box])) >= zoom ? [...kept, box] : kept),
      boxes.slice(0, 1),
    );
    const within = (axis, side) => {
      const play = Math.max(0, whole[side] - size[side] / zoom) / 2;
      return Math.min(whole[axis] + play, Math.max(whole[axis] - play, around(part)[axis]));
    };
    [x, y] = [within("x", "width"), within("y", "height")];
  }

  function move(dx, dy, factor = 1) {
    [x, y, zoom] = [x + dx, y + dy, Math.min(MOST, Math.max(LEAST, zoom * factor))];
    moved = true;
    show();
  }

  new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return;
    size = contentRect;
    if (!moved) open();
    show();
  }).observe(picture);
  picture.addEventListener("pointermove", (event) => {
    if (event.buttons === 1) move(-event.movementX / zoom, -event.movementY / zoom);
  });
  picture.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !picture.contains(document.activeElement)) return; // the page scrolls
    event.preventDefault();
    move(0, 0, event.deltaY < 0 ? 1.1 : 1 / 1.1);
  });
  picture.addEventListener("keydown", (event) => {
    const step = 40 / zoom;
    const moves = {
      ArrowLeft: [-step, 0],
      ArrowRight: [step, 0],
      ArrowUp: [0, -step],
      ArrowDown: [0, step],
      "+": [0, 0, 1.25],
      "-": [0, 0, 0.8],
    };
    if (!(event.key in moves) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    move(...moves[event.key]);
  });

  const button = (text, name, onclick) =>
    h("button", { class: "quiet", "aria-label": name, onclick }, text);
  return {
    hint,
    buttons: [
      button("+", "Zoom in", () => move(0, 0, 1.25)),
      button("−", "Zoom out", () => move(0, 0, 0.8)),
      button("Fit", "Fit", () => move(whole.x - x, whole.y - y, fitting(whole) / zoom)),
    ],
    /** Pan to a box, unless all of it is in sight. */
    reveal(box) {
      const away = (offset, side) => 2 * Math.abs(offset) > size[side] / zoom - box[side];
      const [dx, dy] = [box.x - x, box.y - y];
      if (size.width && (away(dx, "width") || away(dy, "height"))) move(dx, dy);
    },
  };
}

function around(boxes) {
  const extent = (axis, side) => {
    const ends = boxes.flatMap((box) => [box[axis] - box[side] / 2, box[axis] + box[side] / 2]);
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    return { [axis]: (low + high) / 2, [side]: high - low + 2 * MARGIN };
  };
  return { ...extent("x", "width"), ...extent("y", "height") };
}
