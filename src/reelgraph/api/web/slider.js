// The slider that chooses k. Each of its stops draws another graph, and the last the whole one.

import { h } from "./dom.js";

/** `first` is a link's k or null, and is a stop too. `onchoose` is given a k, or null. */
export function createSlider(first, onchoose) {
  let stops = [first];
  const level = h("output");
  const chosen = () => stops[input.valueAsNumber];
  function name() {
    const k = chosen();
    const text = k ? `top ${k} and ${k === 1 ? "its" : "their"} neighbours` : "whole graph";
    input.ariaValueText = level.value = text;
  }
  const input = h("input", {
    type: "range",
    min: 0,
    max: 0,
    disabled: true,
    "aria-label": "Top k entities",
    oninput: name,
    onchange: () => onchoose(chosen()),
  });
  name();
  return {
    element: h("div", { class: "row slider" }, input, level),
    offer(ks) {
      stops = [...new Set([...ks, first].filter(Boolean))].sort((a, b) => a - b).concat(null);
      input.max = stops.length - 1;
      input.value = stops.indexOf(first);
      input.disabled = stops.length === 1;
    },
  };
}
