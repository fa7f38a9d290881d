// Places boxes so that linked ones lie close and none overlaps. The same input gives the same picture.

const ROUNDS = 300;
const GAP = 10;

/** Sets `x` and `y` of each box, which has `width` and `height`. A link is from, label and to. */
export function arrange(boxes, links, aspect) {
  boxes.forEach((box, at) => {
    const [angle, radius] = [at * 2.4, 40 * Math.sqrt(at)]; // a sunflower's spiral
    Object.assign(box, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) });
  });
  const pairs = boxes.flatMap((one, at) => boxes.slice(0, at).map((other) => [one, other]));
  for (let round = 0; round < ROUNDS; round++) {
    const heat = 1 - round / ROUNDS;
    for (const [one, other] of pairs) push(one, other, (heat * 900) / distance(one, other) ** 1.5);
    for (const [from, label, to] of links) {
      for (const end of [from, to])
        push(end, label, heat * 0.2 * (reach(end, label) - distance(end, label)));
      // The ends keep room for the label between them, or the line would double back.
      const slack = reach(from, label) + reach(label, to) - distance(from, to);
      push(from, to, heat * 0.2 * Math.max(0, slack));
    }
    for (const box of boxes) {
      box.x -= (box.x * heat * 0.02) / aspect;
      box.y -= box.y * heat * 0.02 * aspect;
    }
    if (heat < 0.5) pairs.forEach(separate);
  }
  // Spreading everything out ends any jam that pushing pairs apart cannot.
  while (pairs.filter(separate).length) {
    for (const box of boxes) Object.assign(box, { x: box.x * 1.01, y: box.y * 1.01 });
  }
}

/** Where a line from a box's centre towards a point leaves the box. */
export function edgeOf(box, towards, margin) {
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  const share = Math.min(
    (box.width / 2 + margin) / Math.abs(dx),
    (box.height / 2 + margin) / Math.abs(dy),
  );
  return { x: box.x + dx * share, y: box.y + dy * share };
}

function distance(one, other) {
  return Math.max(10, Math.hypot(one.x - other.x, one.y - other.y));
}

/** The distance between centres that leaves a line of some length between two boxes. */
function reach(one, other) {
  return distance(one, edgeOf(one, other, 0)) + distance(other, edgeOf(other, one, 0)) + 2 * GAP;
}

function push(one, other, force) {
  const share = force / distance(one, other);
  const [dx, dy] = [(one.x - other.x) * share, (one.y - other.y) * share];
  Object.assign(one, { x: one.x + dx, y: one.y + dy });
  Object.assign(other, { x: other.x - dx, y: other.y - dy });
}

function separate([one, other]) {
  const x = (one.width + other.width) / 2 + GAP - Math.abs(one.x - other.x);
  const y = (one.height + other.height) / 2 + GAP - Math.abs(one.y - other.y);
  if (!(x > 0 && y > 0)) return false;
  const axis = x < y ? "x" : "y";
  const step = (Math.min(x, y) / 2 + 0.5) * (one[axis] >= other[axis] ? 1 : -1);
  one[axis] += step;
  other[axis] -= step;
  return true;
}
