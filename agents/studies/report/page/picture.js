// A cell's picture: the level, the route, where attempts ended, and films of them.
const OPENING_TILES = [16, 7]; // the least that is in view around a jump
const RESPAWN_TILES = 4; // a longer step between two pictures is a new life

const deathsOf = (jump, ms) => jump.deaths_by_error[ms] ?? null;
const nearestTo = (points, [x, y]) => indexOfMost(points, ([px, py]) => -Math.hypot(px - x, py - y));

// The index of the jump that ends the most attempts, or -1 if none ends any.
function deadliestJump(cell, ms) {
  const index = indexOfMost(cell.jumps, (jump) => deathsOf(jump, ms) ?? 0);
  return index >= 0 && deathsOf(cell.jumps[index], ms) ? index : -1;
}

function openingJump(cell, ms) {
  const deadliest = deadliestJump(cell, ms);
  return deadliest >= 0 ? deadliest : indexOfMost(cell.jumps, (jump) => -(jump.window_frames ?? Infinity));
}

// Returns an element that opens on the jump of index `opening`, or else on the miss.
// Its `showJump(index)` turns to another.
function picture(level, cell, ms, opening = openingJump(cell, ms)) {
  const attempts = cell.attempts?.[ms] ?? { deaths: [], stalls: [], films: [] }, { films } = attempts;
  const [left, top, right, bottom] = level.bounds, extent = { x: left, y: top, width: right - left, height: bottom - top };
  const ground = terrain(level), marked = svg("g", {}), actor = svg("g", {});
  const scene = svg("svg", { ...extent, viewBox: Object.values(extent).join(" ") },
    svg("rect", { class: "sky", ...extent }), ground.elements);
  const view = svg("svg", {
    class: "view", tabindex: 0, role: "img", "aria-label": `${level.name}. Arrow keys move the picture, and plus and minus zoom.`,
  }, scene, actor, marked);
  let shown = opening, px = 1;
  const mark = () => fill(marked, cell.body && marks(level, cell, attempts, ms, shown, px));
  const lens = camera(view, level.bounds, level.tile, (newPx) => {
    px = newPx;
    view.setAttribute("font-size", 12 * px);
    mark();
  });

  function drawMoment(film, at) {
    const index = Math.floor(at), [x, y] = film.feet[index], next = film.feet[index + 1] ?? [x, y];
    const isRespawn = ([ax, ay], [bx, by]) => Math.hypot(bx - ax, by - ay) > RESPAWN_TILES * level.tile;
    const share = isRespawn([x, y], next) ? 0 : at - index, feet = [x + share * (next[0] - x), y + share * (next[1] - y)];
    const trail = [...film.feet.slice(0, index + 1), feet]
      .map((point, number, all) => (number && !isRespawn(all[number - 1], point) ? "L" : "M") + point);
    ground.setTime(Math.min(film.start + at / film.rate, film.end), film.gone.findLast(([from]) => from <= index)?.[1]);
    fill(actor, svg("path", { class: "trail", d: trail.join("") }), body(feet, cell.body));
    return feet;
  }

  const player = films.length > 0 && filmPlayer(films, drawMoment, lens.follow);

  // A death is shown as it ends, and a win as it takes the jump.
  function loadFilm() {
    const found = [films.findIndex((film) => shown >= 0 && film.jump === shown), films.findIndex((film) => film.outcome === "goal"), 0];
    const index = found.find((each) => each >= 0), { feet, outcome } = films[index], jump = cell.jumps[shown];
    const lastInView = Math.max(feet.findLastIndex(([, y]) => y <= bottom), 0);
    player.load(index, outcome !== "goal" ? lastInView : jump ? nearestTo(feet, [jump.x, jump.y]) : 0);
  }

  function showJump(index) {
    shown = index;
    element.dataset.jump = index;
    lens.frame(surroundings(level, cell, attempts, index));
    mark();
    if (player) loadFilm();
    else if (cell.body) fill(actor, body(cell.miss?.[0] ?? cell.furthest ?? level.spawn, cell.body));
  }

  const element = html("figure", { class: "picture" },
    html("div", { class: "window" }, view, html("div", { class: "zoom" }, lens.buttons)),
    player && html("div", { class: "controls" }, player.controls),
    html("figcaption", { class: "legend" }, cell.body && marksKey(cell, attempts, ms), terrainKey(level)));
  showJump(opening);
  return Object.assign(element, { showJump });
}

const body = ([x, y], [width, height]) => svg("rect", { class: "player", x: x - width / 2, y: y - height, width, height });
const cross = ([x, y], arm) =>
  svg("path", { class: "cross", d: `M${x - arm},${y - arm}L${x + arm},${y + arm}M${x - arm},${y + arm}L${x + arm},${y - arm}` });

// The route's points for as long after a take-off as a full jump lasts. It has one for every two frames.
function flight(cell, { x, y }) {
  const first = nearestTo(cell.route, [x, y]);
  return cell.route.slice(first, first + Math.ceil(cell.jump.frames / 2));
}

// The bounds of a jump with most of its deaths, or of the miss and the first thing left out, or else of everything.
function surroundings(level, cell, attempts, index) {
  const jump = cell.jumps[index];
  const corners = ({ rect: [x, y, width, height] }) => [[x, y], [x + width, y + height]];
  const points = jump
    ? [[jump.x, jump.y], ...flight(cell, jump), ...attempts.deaths.filter((spot) => spot[3] === index).slice(0, 3)]
    : [...cell.miss ?? (cell.furthest ? [cell.furthest] : []), ...(cell.left_out ?? []).slice(0, 1).flatMap(corners)];
  if (!points.length) return level.bounds;
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const all = points.map((point) => point[axis]), margin = Math.max(level.tile, cell.body[axis]) * 1.2;
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const half = Math.max((high - low) / 2 + margin, OPENING_TILES[axis] * level.tile / 2);
    return [(low + high) / 2 - half, (low + high) / 2 + half];
  });
  return [left, top, right, bottom];
}

// These keep their size on the page, so they are drawn again at each zoom.
function marks(level, cell, attempts, ms, shown, px) {
  const radius = (count) => (2.5 + 22 * Math.sqrt(count / attempts.episodes)) * px;
  const tip = (count, jump = -1) =>
    svg("title", {}, `${count} of ${attempts.episodes} attempts` + (jump < 0 ? "" : `, at jump ${jump + 1}`));
  const jump = cell.jumps[shown], isTold = attempts.deaths.some((spot) => spot[3] === shown);
  const [fromX, fromY] = jump ? [jump.x, jump.y] : cell.furthest ?? level.spawn;
  const ahead = jump ? flight(cell, jump).at(-1) : cell.miss?.[1], heading = Math.sign(ahead?.[0] - fromX) || 1;
  return [
    (cell.ledges ?? []).map(({ x, y, width }) => line([[x, y], [x + width, y]], { class: "ledge" })),
    line(cell.route, { class: "route" }),
    (jump?.kind ?? "ground") === "ground" && line(cell.arc.map(([x, y]) => [fromX + heading * x, fromY + y]), { class: "arc" }),
    attempts.deaths.map(([cx, cy, count, index]) => svg("circle", {
      class: isTold && index !== shown ? "death other" : "death", cx, cy, r: radius(count), "data-jump": index, "data-count": count,
    }, tip(count, index))),
    attempts.stalls.map(([x, y, count]) => {
      const r = radius(count);
      return svg("rect", { class: "stall", x: x - r, y: y - r, width: 2 * r, height: 2 * r }, tip(count));
    }),
    cell.miss && [line(cell.miss, { class: "miss" }), cross(cell.miss[1], 5 * px)],
    (cell.left_out ?? []).map(({ what, rect: [x, y, width, height] }) => [
      svg("rect", { class: "left-out", x, y, width, height }),
      svg("text", { x: x + width / 2, y: y - 5 * px }, what + "?"),
    ]),
    cell.jumps.map(({ x, y }, index) => {
      const deaths = index === shown && deathsOf(jump, ms);
      return [
        svg("circle", { class: index === shown ? "take-off shown" : "take-off", cx: x, cy: y, r: 4 * px }),
        svg("text", { x, y: y + 18 * px }, index + 1 + (deaths ? `: ends ${percent(deaths)}` : "")),
      ];
    }),
  ];
}

function marksKey(cell, attempts, ms) {
  const stroke = (kind) => line([[0, 7], [26, 7]], { class: kind });
  const square = (kind) => svg("rect", { class: kind, x: 7, y: 1, width: 12, height: 12 });
  const { height, distance } = cell.jump;
  return [
    cell.route.length > 0 && sample(stroke("route"), "the route, with its jumps numbered"),
    sample(stroke("arc"), `a full running jump: ${height.toFixed(0)} px high, ${distance.toFixed(0)} px long`),
    attempts.deaths.length > 0 && sample(svg("circle", { class: "death", cx: 13, cy: 7, r: 6 }), `deaths at ${ms} ms; larger is more`),
    attempts.stalls.length > 0 && sample(square("stall"), "out of time"),
    attempts.films.length > 0 && sample(stroke("trail"), "the attempt shown"),
    cell.miss && sample(cross([13, 7], 5), "where the nearest miss had to get"),
    cell.left_out?.length > 0 && sample(square("left-out"), "not simulated"),
    cell.ledges?.length > 0 && sample(stroke("ledge"), "only this tuning gets here"),
  ];
}
