// A cell's picture: the level, the route, where attempts ended, and films of them.
const OPENING_TILES = [14, 7]; // the least that is in view around a place
const SMALL_TILES = [22, 15]; // a level that is no larger is shown whole
const NEAR_TILES = 12; // deaths that are farther from their place don't widen the view
const RESPAWN_TILES = 4; // a longer step between two pictures is a new life

// `subject` has the `level`, the `cell`, the error in `ms`, its `attempts` and `places`, and `linkTo`.
// The element's `showPlace(index)` turns to a place, or with -1 to the miss or the whole level.
function picture(subject) {
  const { level, cell, attempts, places } = subject;
  const [left, top, right, bottom] = level.bounds, extent = { x: left, y: top, width: right - left, height: bottom - top };
  const ground = terrain(level), trail = svg("path", { class: "trail" });
  const [actor, marked, named, edges] = ["actor", "marks", "names", "rulers"].map((name) => svg("g", { class: name }));
  const scene = svg("svg", { ...extent, viewBox: Object.values(extent).join(" ") },
    svg("rect", { class: "sky", ...extent }), ground.elements);
  const view = svg("svg", {
    class: "view", tabindex: 0, role: "img", "aria-label": `${level.name}. Arrow keys move the picture, and plus and minus zoom.`,
  }, scene, trail, actor, marked, edges, named);
  const caption = html("p", { class: "caption", "aria-live": "polite" }), controls = html("div", { class: "controls" });
  const toCollect = html("div", { class: "to-collect" });
  const takeOffs = passesOf(cell.route ?? [], cell.jumps.map(({ x, y }) => [x, y]));
  let shown = -1, px = 1, filmShown = null;

  // The route for as long after a take-off as a full jump lasts. It has a point for every two frames.
  const flight = () => (shown in takeOffs ? cell.route.slice(takeOffs[shown], takeOffs[shown] + Math.ceil(cell.jump.frames / 2)) : []);
  const mark = () => fill(marked, doubtMarks(subject, shown, px), cell.body && marks(subject, shown, flight(), px));
  const lens = camera(view, level.bounds, level.tile, (inView, newPx) => {
    fill(edges, rulers(level.rulers, inView, newPx));
    const label = labeller(inView, newPx);
    fill(named, placeMarks(subject, shown, inView, newPx, label), ignoredNames(subject, inView, label));
    if (newPx === px) return;
    px = newPx;
    view.setAttribute("font-size", 12 * px);
    mark();
  });
  const isRespawn = (from, to) => distance(from, to) > RESPAWN_TILES * level.tile;

  function setTime(seconds, gone) {
    ground.setTime(seconds, gone);
    fill(toCollect, [...lackingIn(level, gone)].map(([name, count]) => `${name}: ${count} left`).join(", "));
  }

  function drawMoment(film, at) {
    const index = Math.floor(at), [x, y] = film.feet[index], next = film.feet[index + 1] ?? [x, y];
    const share = isRespawn([x, y], next) ? 0 : at - index, feet = [x + share * (next[0] - x), y + share * (next[1] - y)];
    if (film !== filmShown) {
      filmShown = film;
      trail.setAttribute("d", film.feet.map((point, number, all) => (number && !isRespawn(all[number - 1], point) ? "L" : "M") + point).join(""));
    }
    setTime(Math.min(film.start + at / film.rate, film.end), goneIn(film, index));
    const health = film.health.findLast(([from]) => from <= index);
    fill(actor, body(feet, cell.body), health && hearts(feet, cell.body, health[1], cell.tuning.hit_points));
    return feet;
  }

  function showPlace(index) {
    const place = places[index], wins = attempts.films.filter(({ outcome }) => outcome === "goal");
    const films = (place ? [...place.films, ...wins] : attempts.films)
      .map((film) => ({ ...film, cue: cueOf(film, place, cell, level.tile) }));
    shown = index;
    trail.removeAttribute("d");
    setTime(0, new Set());
    fill(actor, cell.body && body((place?.doubt ? null : place?.at) ?? cell.miss?.[0] ?? cell.furthest ?? level.spawn, cell.body));
    fill(controls, films.length > 0 && filmPlayer(films, drawMoment, lens.follow));
    fill(caption, place && aboutPlace(place, subject));
    lens.frame(surroundings(level, cell, place ? [...pointsOf(place, films[0], level.tile), ...flight()] : obstacles(cell)));
    mark();
  }

  const element = html("figure", { class: "picture" },
    html("div", { class: "window" }, view, html("div", { class: "zoom" }, lens.buttons), toCollect), controls, caption);
  return Object.assign(element, { showPlace });
}

const corners = ([x, y, width, height]) => [[x, y], [x + width, y + height]];

// A place, most of its deaths or the boxes of its doubt, and where its film starts.
function pointsOf({ at, spots, doubt }, film, tile) {
  const isNear = (point) => distance(point, at) < NEAR_TILES * tile;
  const others = [...doubt?.rects.flatMap(corners) ?? [], ...(film ? [film.feet[film.cue]] : [])];
  return [at, ...spots.filter(isNear).slice(0, 3), ...others.filter(isNear)];
}

// The miss and its take-off, the first thing that is left out, and the first pickup out of reach.
function obstacles({ miss, furthest, left_out: things = [], out_of_reach: pickups = [] }) {
  return [...miss ?? [], ...(furthest ? [furthest] : []), ...things.slice(0, 1).flatMap(({ rect }) => corners(rect)), ...pickups.slice(0, 1)];
}

const isSmall = ({ bounds: [left, top, right, bottom], tile }) =>
  right - left <= SMALL_TILES[0] * tile && bottom - top <= SMALL_TILES[1] * tile;

function surroundings(level, cell, points) {
  if (!points.length || isSmall(level)) return level.bounds;
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const all = points.map((point) => point[axis]), margin = Math.max(level.tile, cell.body?.[axis] ?? 0) * 1.5;
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const half = Math.max((high - low) / 2 + margin, OPENING_TILES[axis] * level.tile / 2);
    return [(low + high) / 2 - half, (low + high) / 2 + half];
  });
  return [left, top, right, bottom];
}
