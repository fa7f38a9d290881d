// Boxes on pictures, and crops out of them. A box is left, top, right and bottom, as shares.

import { fill, h } from "./dom.js";
import { thumbnail } from "./server.js";

const percent = (share) => `${100 * share}%`;

/**
 * The largest area of some proportions that fits in its parent, as `object-fit: contain` fits a
 * picture. The style sheet sizes it, so it needs no script when the window changes.
 */
function fitted(...children) {
  const area = h("div", { class: "fitted" }, children);
  const element = h("div", { class: "overlay", "aria-hidden": "true" }, area);
  return { element, area, shape: (ratio) => area.style.setProperty("--ratio", ratio) };
}

/** A layer to lay over a video or a picture, which `draw` is given with the boxes. */
export function boxLayer() {
  const { element, area, shape } = fitted();
  /** Each box is `{box, label, hue, lit}`. None is drawn until the picture's size is known. */
  function draw(picture, boxes) {
    const ratio = proportions(picture);
    if (ratio) shape(ratio);
    fill(area, ratio ? boxes.map(outline) : []);
  }
  return { element, draw };
}

function proportions({ videoWidth, videoHeight, naturalWidth, naturalHeight }) {
  return (videoWidth ?? naturalWidth) / (videoHeight ?? naturalHeight);
}

function outline({ box: [left, top, right, bottom], label, hue, lit }) {
  const style = {
    left: percent(left),
    top: percent(top),
    width: percent(right - left),
    height: percent(bottom - top),
    color: lit ? "" : `oklch(0.85 0.14 ${hue})`,
  };
  // A label lies above its box and runs to the right, unless it would leave the picture.
  const kinds = ["box", lit && "lit", top < 0.1 && "at-top", left > 0.8 && "at-right"];
  return h(
    "div",
    { class: kinds.filter(Boolean).join(" "), style },
    label && h("span", {}, h("span", {}, label)),
  );
}

/** A sampled frame, whole, with boxes on it. */
export function boxedFrame(video, frame, boxes) {
  const [picture, layer] = [thumbnail(video, frame.time, Boolean(frame.thumbnail)), boxLayer()];
  picture.addEventListener("load", () => layer.draw(picture, boxes));
  return h("div", { class: "screen" }, picture, layer.element);
}

/** What lies within a box of a sampled frame, in its own proportions. */
export function crop(video, frame, [left, top, right, bottom]) {
  const [width, height] = [right - left, bottom - top];
  const picture = thumbnail(video, frame.time);
  Object.assign(picture.style, {
    left: percent(-left / width),
    top: percent(-top / height),
    width: percent(1 / width),
    height: percent(1 / height),
  });
  const { element, shape } = fitted(picture);
  picture.addEventListener("load", () => shape((proportions(picture) * width) / height));
  return h("div", { class: "crop" }, element);
}
