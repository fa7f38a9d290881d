"""Reading a drawing of a graph back from the page."""

from itertools import combinations

_ARROWS = """(lines) => lines.map((line) => {
  const nodes = [...document.querySelectorAll(".node")];
  const nearest = (length, among) => {
    const {x, y} = line.getPointAtLength(length).matrixTransform(line.getScreenCTM());
    const away = (each) => {
      const box = each.getBoundingClientRect();
      return Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom);
    };
    return among.reduce((best, each) => (away(each) < away(best) ? each : best)).textContent;
  };
  const label = document.querySelectorAll(".relation")[lines.indexOf(line)].textContent;
  return [nearest(0, nodes), label, nearest(line.getTotalLength(), nodes)].join(" ");
})"""


def arrows(page):
    """Each as "man ride horse", by the nodes at which its line really starts and ends."""
    return sorted(page.locator(".line").evaluate_all(_ARROWS))


def collisions(page):
    """The pairs of nodes and labels that overlap, by their shapes or their words."""
    boxes = page.locator(".node, .relation").evaluate_all(
        "(all) => all.map((each) => [each.textContent, each.getBoundingClientRect().toJSON()])"
    )
    return [
        (name, other_name)
        for (name, one), (other_name, other) in combinations(boxes, 2)
        if max(one["left"], other["left"]) < min(one["right"], other["right"])
        and max(one["top"], other["top"]) < min(one["bottom"], other["bottom"])
    ]
