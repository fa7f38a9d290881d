// A drawing of nodes and labelled arrows, which pans and zooms.

import { count, fill, h, note } from "./dom.js";
import { arrange, edgeOf } from "./layout.js";

/** The first drawing can be read without zooming. The fuller one is drawn on request. */
const FIRST = { nodes: 20, edges: 30 };
const FULLER = { nodes: 40, edges: 80 };
const LABEL_SIZE = 13;
const FONT = "system-ui, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");

/**
 * Nodes are `{id, label, weight, hint}`, the heaviest first, and edges `{from, label, to}`.
 * `handlers` gives a node's event listeners, which make it a button.
 */
export function drawGraph(allNodes, allEdges, handlers) {
  if (!allNodes.length) return note("There is nothing to draw.");
  const element = h("div");
  function onclick() {
    fill(element, drawing(allNodes, allEdges, handlers, FULLER)).classList.add("fuller");
    element.querySelector("svg").focus(); // the button has gone
  }
  const cut = allNodes.length > FIRST.nodes || allEdges.length > FIRST.edges;
  const more = cut && h("button", { class: "quiet", onclick }, "Draw more");
  return fill(element, drawing(allNodes, allEdges, handlers, FIRST, more));
}

function drawing(allNodes, allEdges, handlers, most, more) {
  const heaviest = Math.max(2, ...allNodes.slice(0, most.nodes).map((node) => node.weight));
  const nodes = new Map(
    allNodes.slice(0, most.nodes).map((node) => {
      const size = 14 + 12 * Math.sqrt((node.weight - 1) / (heaviest - 1));
      return [node.id, boxed(node, size, 600, size * 0.65)];
    }),
  );
  const edges = allEdges
    .filter((edge) => nodes.has(edge.from) && nodes.has(edge.to))
    .slice(0, most.edges)
    .map((edge) => boxed(edge, LABEL_SIZE, 400, 2));
  const boxes = [...nodes.values(), ...edges];
  const links = edges.map((edge) => [nodes.get(edge.from), edge, nodes.get(edge.to)]);
  arrange(boxes, links, innerWidth < 600 ? 0.9 : 1.3);

  const head = h("path", { d: "M0 0L8 4L0 8z" });
  const arrow = h(
    "marker",
    {
      id: "arrow",
      viewBox: "0 0 8 8",
      refX: 7,
      refY: 4,
      markerWidth: 6,
      markerHeight: 6,
      orient: "auto",
    },
    head,
  );
  const picture = h(
    "svg",
    {
      role: "group",
      tabindex: 0,
      "aria-label": "Graph. Arrow keys pan it, and plus and minus zoom.",
    },
    h("defs", {}, arrow),
    edges.map((edge) => line(nodes.get(edge.from), edge, nodes.get(edge.to))),
    edges.map((edge) =>
      labelled(edge, { class: "relation", "data-ends": `${edge.from} ${edge.to}` }),
    ),
    [...nodes.values()].map((node) =>
      labelled(node, {
        class: "node",
        "data-entity": node.id,
        ...(handlers && {
          role: "button",
          tabindex: 0,
          "aria-label": node.hint,
          ...handlers(node),
        }),
      }),
    ),
  );
  const cut = allNodes.length > nodes.size || allEdges.length > most.edges;
  return [
    h("div", { class: "graph" }, picture, movable(picture, boxes, more)),
    cut &&
      note(
        `Drawn: ${nodes.size} of ${count(allNodes.length, "node")}, and ${edges.length} of ${count(allEdges.length, "relation")}.`,
      ),
  ];
}

function boxed(item, size, boldness, padding) {
  const letters = Array.from(item.label);
  const label = letters.length > 32 ? `${letters.slice(0, 31).join("")}…` : item.label;
  ruler.font = `${boldness} ${size}px ${FONT}`;
  return {
    ...item,
    label,
    font: ruler.font,
    width: ruler.measureText(label).width + 2 * padding,
    height: size + 4 + padding,
  };
}

function labelled({ x, y, width, height, label, font }, properties) {
  return h(
    "g",
    { ...properties, transform: `translate(${x} ${y})` },
    h("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
    h("text", { style: { font } }, label),
  );
}

/** A curve that passes through its label. */
function line(from, label, to) {
  const [start, end] = [edgeOf(from, label, 0), edgeOf(to, label, 2)];
  const bend = ["x", "y"].map((axis) => 2 * label[axis] - (start[axis] + end[axis]) / 2);
  const d = `M${start.x} ${start.y}Q${bend.join(" ")} ${end.x} ${end.y}`;
  return h("path", {
    class: "line",
    d,
    "marker-end": "url(#arrow)",
    "data-ends": `${from.id} ${to.id}`,
  });
}

/** Lets the picture be dragged and zoomed, and returns the buttons for that, after any other. */
function movable(picture, boxes, other) {
  const extent = (axis, side, least) => {
    const ends = boxes.flatMap((box) => [box[axis] - box[side] / 2, box[axis] + box[side] / 2]);
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    return [(low + high) / 2, Math.max(least, high - low + 40)];
  };
  const [[middleX, width], [middleY, height]] = [
    extent("x", "width", 360),
    extent("y", "height", 280),
  ];
  let x, y, scale;
  const move = (dx, dy, zoom = 1) => {
    [x, y, scale] = [x + dx, y + dy, Math.min(4, Math.max(0.1, scale / zoom))];
    picture.setAttribute(
      "viewBox",
      `${x - (width * scale) / 2} ${y - (height * scale) / 2} ${width * scale} ${height * scale}`,
    );
  };
  const fit = () => {
    [x, y, scale] = [middleX, middleY, 1];
    move(0, 0);
  };
  fit();
  picture.addEventListener("pointermove", (event) => {
    const pixel = 1 / picture.getScreenCTM().a;
    if (event.buttons === 1) move(-event.movementX * pixel, -event.movementY * pixel);
  });
  picture.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !picture.contains(document.activeElement)) return; // the page scrolls
    event.preventDefault();
    move(0, 0, event.deltaY < 0 ? 1.1 : 1 / 1.1);
  });
  picture.addEventListener("keydown", (event) => {
    const step = 30 * scale;
    const moves = {
      ArrowLeft: [-step, 0],
      ArrowRight: [step, 0],
      ArrowUp: [0, -step],
      ArrowDown: [0, step],
      "+": [0, 0, 1.25],
      "-": [0, 0, 0.8],
    };
    if (event.key in moves) move(...moves[event.key]);
    else if (["Enter", " "].includes(event.key))
      event.target.dispatchEvent(new MouseEvent("click"));
    else return;
    event.preventDefault();
  });
  const button = (text, name, onclick) =>
    h("button", { class: "quiet", "aria-label": name, onclick }, text);
  return h(
    "div",
    { class: "zoom" },
    other,
    button("+", "Zoom in", () => move(0, 0, 1.25)),
    button("−", "Zoom out", () => move(0, 0, 0.8)),
    button("Fit", "Fit", fit),
  );
}
