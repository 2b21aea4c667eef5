// The level itself: what keeps still, what moves, and where it moves.
const KIND_NAMES = {
  goal: "goal", hazard: "hazard", one_way: "one-way platform", spring: "spring", ladder: "ladder",
  key: "key", door: "door", checkpoint: "checkpoint", enemy: "enemy", projectile: "projectile",
  pickup: "pickup", optional: "optional pickup",
};
const THINNEST_TILES = 0.15; // a goal or a hazard may be a mere line
const POINTS_PER_FLIGHT = 16;

const rectangle = (x, y, width, height) => `M${x},${y}h${width}v${height}h${-width}z`;
const disc = (x, y, r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const diamond = (x, y, width, height) => `M${x + width / 2},${y}L${x + width},${y + height / 2}L${x + width / 2},${y + height}L${x},${y + height / 2}z`;

// SVG path data for each kind that is not a plain rectangle.
const OUTLINES = {
  ladder(x, y, width, height) {
    const rungs = clamp(Math.round(height / width * 2), 2, 200), [left, right] = [x + width / 5, x + width * 4 / 5];
    const rung = (_, index) => `M${left},${y + (index + 0.5) * height / rungs}H${right}`;
    return `M${left},${y}v${height}M${right},${y}v${height}` + Array.from({ length: rungs }, rung).join("");
  },
  spring(x, y, width, height, { launch: [vx, vy] }) {
    const size = Math.max(Math.min(width, height), Math.max(width, height) / 2), speed = Math.hypot(vx, vy);
    const [dx, dy] = [vx / speed * size, vy / speed * size];
    const [tipX, tipY] = [x + width / 2 + 1.6 * dx, y + height / 2 + 1.6 * dy];
    const barb = (side) => `M${tipX},${tipY}l${(side * dy - dx) * 0.4},${(-side * dx - dy) * 0.4}`;
    return rectangle(x, y, width, height) + `M${x + width / 2},${y + height / 2}L${tipX},${tipY}` + barb(1) + barb(-1);
  },
  key(x, y, width, height) {
    const r = Math.min(width, height) / 4, middle = y + height / 2;
    return disc(x + r, middle, r) + `M${x + 2 * r},${middle}H${x + width}M${x + width},${middle}v${r}`;
  },
  door: (x, y, width, height) =>
    rectangle(x, y, width, height) + disc(x + width / 2, y + height / 2, Math.min(width, height) / 6),
  checkpoint: (x, y, width, height) => `M${x},${y + height}V${y}l${width},${height / 4}l${-width},${height / 4}`,
  enemy: (x, y, width, height) => rectangle(x, y, width, height) +
    [0.3, 0.7].map((share) => disc(x + width * share, y + height * 0.35, Math.min(width, height) / 8)).join(""),
  projectile: (x, y, width) => disc(x + width / 2, y + width / 2, width / 2),
  pickup: diamond,
  optional: diamond,
};

function outline(box, thinnest = 0) {
  const [x, top, width, height] = box.rect, least = box.kind === "solid" ? 0 : thinnest;
  if (box.slope) return `M${x},${top + height}L${box.slope === "up" ? x + width : x},${top}L${x + width},${top + height}z`;
  const y = top - Math.max(least - height, 0);
  const shape = (OUTLINES[box.kind] ?? rectangle)(x, y, Math.max(width, least), Math.max(height, least), box);
  return box.belt ? shape + arrowsOver(box.rect, Math.sign(box.belt) * thinnest) : shape;
}

// A conveyor's, which point the way that it carries.
function arrowsOver([x, y, width], reach) {
  const size = Math.abs(reach), count = clamp(Math.round(width / size / 6), 1, 200);
  const arrow = (_, index) => `M${x + (index + 0.5) * width / count - reach},${y - 2.5 * size}l${2 * reach},${size}l${-2 * reach},${size}z`;
  return Array.from({ length: count }, arrow).join("");
}

// As `presence` in the simulation.
const isThere = ({ period, switches }, seconds) => !period || switches.filter((time) => time <= seconds % period).length % 2 === 1;

// As `travel` in the simulation: a moving thing's corner after so many seconds, or null if it is not out.
function placeAt({ arcs, cycle, lasts }, seconds) {
  const time = seconds % cycle;
  return seconds < 0 || time > lasts ? null : alongArc(arcs.findLast(([start]) => start <= time), time);
}

function alongArc([start, x, y, vx, vy, gravity], time) {
  const seconds = time - start;
  return [x + vx * seconds, y + (vy + gravity * seconds / 2) * seconds];
}

const travels = ({ rect: [x, y], motion }) => motion?.arcs.some((arc) => arc[1] !== x || arc[2] !== y || arc.slice(3).some(Boolean));

function pathOf({ rect: [, , width, height], motion: { arcs, lasts } }) {
  const points = arcs.flatMap((arc, index) => {
    const steps = arc[5] ? POINTS_PER_FLIGHT : 1, seconds = (arcs[index + 1]?.[0] ?? lasts) - arc[0];
    return Array.from({ length: steps + 1 }, (_, step) => alongArc(arc, arc[0] + seconds * step / steps));
  });
  return line(points.map(([x, y]) => [x + width / 2, y + height / 2]), { class: "path" });
}

// By name, how many of the pickups that a goal needs are not yet gone, if any.
const lackingIn = ({ needed }, gone) =>
  new Map(needed.map(([name, all]) => [name, all.filter((index) => !gone.has(index)).length]).filter(([, count]) => count));

// Returns the elements, and `setTime(seconds, the set of indexes of the boxes that are gone)`.
function terrain(level) {
  const thinnest = THINNEST_TILES * level.tile, isFixed = (box) => !box.motion && !box.needs && !("index" in box);
  // One element for each kind, as a level may have half a million boxes.
  const fixed = {};
  for (const box of level.boxes.filter(isFixed)) fixed[box.kind] = (fixed[box.kind] ?? "") + outline(box, thinnest);
  const changing = level.boxes.filter((box) => !isFixed(box));
  const copies = changing.flatMap((box) => (box.motion?.delays ?? [0]).map((delay) => {
    const [x, y, width] = box.rect;
    const name = (box.name || box.needs) && svg("text", { x: x + width / 2, y: y - thinnest }, box.name);
    return { box, delay, name, element: svg("g", {}, svg("path", { class: box.kind, d: outline(box, thinnest) }), name) };
  }));

  function setTime(seconds, gone = new Set()) {
    const lacking = lackingIn(level, gone);
    for (const { box, delay, name, element } of copies) {
      const place = box.motion ? placeAt(box.motion, seconds - delay) : box.rect;
      const isAway = box.motion && !isThere(box.motion, seconds);
      element.setAttribute("class", !place ? "absent" : gone.has(box.index) ? "gone" : isAway ? "away" : "thing");
      if (box.needs) {
        element.classList.toggle("shut", lacking.has(box.needs));
        fill(name, lacking.has(box.needs) && "shut");
      }
      if (place) element.setAttribute("transform", `translate(${place[0] - box.rect[0]} ${place[1] - box.rect[1]})`);
    }
  }

  setTime(0);
  const elements = [
    Object.entries(fixed).map(([kind, d]) => svg("path", { class: kind, d })),
    level.ignored.map(([what, rects]) =>
      svg("path", { class: "ignored", d: rects.map((rect) => outline({ rect }, thinnest)).join("") }, svg("title", {}, what))),
    changing.filter(travels).map(pathOf),
    copies.map((copy) => copy.element),
  ];
  return { elements, setTime };
}

function terrainKey(level) {
  const kinds = new Set(level.boxes.map((box) => box.kind)), timed = level.boxes.find((box) => box.motion?.period);
  const icon = (kind) => svg("path", {
    class: kind, d: outline({ kind, rect: kind === "spring" ? [7, 9, 12, 4] : [7, 1, 12, 12], launch: [0, -1] }),
  });
  return [
    Object.entries(KIND_NAMES).map(([kind, name]) => kinds.has(kind) && sample(icon(kind), name)),
    level.boxes.some(travels) && sample(line([[0, 7], [26, 7]], { class: "path" }), "a moving thing's path"),
    timed && sample(svg("g", { class: "away" }, icon(timed.kind)), "away now: it comes and goes"),
    level.boxes.some((box) => box.belt) && sample(svg("path", { class: "solid", d: arrowsOver([0, 17, 26], 4) }), "a conveyor's way"),
    level.ignored.length > 0 && sample(icon("ignored"), "not simulated"),
  ];
}
