const SMALLEST_TILE = 14, TALLEST_STAGE = 420; // px of the page
const FILM_NAMES = { goal: "a win", fell: "a fall", hazard: "a death by a hazard", timeout: "running out of time" };
const box = ([kind, x, y, width, height]) => svg("rect", { class: kind, x, y, width, height });
let stopFilm = () => {};

function drawStage(level, cell) {
  const [width, height] = level.size, films = cell.films ?? {};
  const heights = [cell.route ?? [], ...Object.values(films)].flat().map(([, y]) => y - cell.body[1]);
  const highest = [...heights, ...level.boxes.map(([, , y]) => y)].reduce((a, b) => Math.min(a, b), level.spawn[1] - 4 * level.tile);
  const top = Math.max(highest - level.tile, -height), depth = height - top + level.tile;
  const fitted = Math.min((byId("stage").clientWidth - 2) / width, TALLEST_STAGE / depth);
  const scale = Math.max(fitted, SMALLEST_TILE / level.tile);
  const actors = svg("g", {});
  show("stage", svg("svg", { viewBox: [0, top, width, depth], width: width * scale, height: depth * scale, "font-size": 12 / scale },
    level.boxes.map((each) => box(visible(each, scale))), cell.body && marks(level, cell, scale), actors));
  show("legend", cell.body ? legend(level, cell) : []);
  const outcomes = Object.keys(FILM_NAMES).filter((outcome) => outcome in films);
  const load = (index) => loadFilm(films[outcomes[index]], cell.body, actors, scale, top);
  byId("controls").hidden = !outcomes.length;
  show("films", choice("Watch", outcomes.map((outcome) => FILM_NAMES[outcome]), 0, load) || `Watch ${FILM_NAMES[outcomes[0]]}`);
  stopFilm();
  if (outcomes.length) load(0);
  else if (cell.body) actors.append(body(level.spawn, cell.body));
}

// A goal or a hazard may be a mere line.
function visible([kind, x, y, width, height], scale) {
  const least = kind === "solid" ? 0 : 5 / scale;
  return [kind, x, y - Math.max(least - height, 0), Math.max(width, least), Math.max(height, least)];
}

const body = ([x, y], [width, height]) => box(["player", x - width / 2, y - height, width, height]);
const cross = ([x, y], arm) =>
  svg("path", { class: "cross", d: `M${x - arm},${y - arm}L${x + arm},${y + arm}M${x - arm},${y + arm}L${x + arm},${y - arm}` });

function marks(level, cell, scale) {
  const px = 1 / scale;
  const radius = (count) => (2.5 + 26 * Math.sqrt(count / cell.episodes)) * px;
  const tip = (count) => svg("title", {}, `${count} of ${cell.episodes} attempts`);
  // The arc starts where it says most: at the tightest jump, or else at the end of the reach.
  const tightest = cell.jumps.find((jump) => jump.window_frames === cell.tightest_window);
  const [fromX, fromY] = tightest ? [tightest.x, tightest.y] : cell.furthest ?? level.spawn;
  const next = cell.route[cell.route.findIndex(([x, y]) => Math.hypot(x - fromX, y - fromY) < level.tile / 4) + 8];
  const heading = Math.sign((cell.miss?.[1] ?? next ?? [Infinity])[0] - fromX) || 1;
  return [
    cell.ledges.map(({ x, y, width }) => line([[x, y], [x + width, y]], { class: "ledge" })),
    line(cell.route, { class: "route" }),
    line(cell.arc.map(([x, y]) => [fromX + heading * x, fromY + y]), { class: "arc" }),
    (cell.deaths ?? []).map(([cx, cy, count]) => svg("circle", { class: "death", cx, cy, r: radius(count) }, tip(count))),
    (cell.stalls ?? []).map(([x, y, count]) => {
      const r = radius(count);
      return svg("rect", { class: "stall", x: x - r, y: y - r, width: 2 * r, height: 2 * r }, tip(count));
    }),
    cell.miss && [line(cell.miss, { class: "miss" }), cross(cell.miss[0], 5 * px)],
    cell.jumps.map(({ x, y }, index) => [
      svg("circle", { class: "take-off", cx: x, cy: y, r: 4 * px }),
      svg("text", { x, y: y + 18 * px, "stroke-width": 3 * px }, String(index + 1)),
    ]),
  ].flat();
}

function legend(level, cell) {
  const stroke = (kind) => line([[0, 7], [26, 7]], { class: kind });
  const square = (kind) => box([kind, 7, 1, 12, 12]);
  const { height, distance } = cell.jump;
  return [
    cell.route.length > 0 && sample(stroke("route"), "the solver's route, with its jumps numbered"),
    sample(stroke("arc"), `a full running jump: ${height.toFixed(0)} px high, ${distance.toFixed(0)} px long`),
    cell.deaths?.length > 0 && sample(svg("circle", { class: "death", cx: 13, cy: 7, r: 6 }), "deaths; larger is more"),
    cell.stalls?.length > 0 && sample(square("stall"), "out of time"),
    cell.miss && sample(cross([13, 7], 5), "the nearest miss"),
    cell.ledges.length > 0 && sample(stroke("ledge"), "only this tuning gets here"),
    sample(square("goal"), "goal"),
    level.boxes.some(([kind]) => kind === "hazard") && sample(square("hazard"), "hazard"),
    level.boxes.some(([kind]) => kind === "one_way") && sample(square("one_way"), "one-way platform"),
  ];
}

function loadFilm(film, size, actors, scale, top) {
  const time = byId("time"), button = byId("play"), stage = byId("stage"), last = film.length - 1;
  let request = null;

  function draw(at) {
    const index = Math.floor(at), [x, y, ...things] = film[index], next = film[Math.min(index + 1, last)];
    const feet = [x + (at - index) * (next[0] - x), y + (at - index) * (next[1] - y)];
    const trail = line(film.slice(0, index + 1).map((picture) => picture.slice(0, 2)), { class: "trail" });
    actors.replaceChildren(...[trail, ...things.map(box), body(feet, size)].filter(Boolean));
    stage.scrollTo(feet[0] * scale - stage.clientWidth / 2, (feet[1] - top) * scale - stage.clientHeight / 2);
    time.value = at;
  }

  function play() {
    const from = Number(time.value) >= last ? 0 : Number(time.value), began = performance.now();
    button.textContent = "Pause";
    (function step() {
      const at = Math.min(from + ((performance.now() - began) / 1000) * data.filmRate, last);
      draw(at);
      if (at < last) request = requestAnimationFrame(step);
      else stopFilm();
    })();
  }

  stopFilm();
  stopFilm = () => {
    cancelAnimationFrame(request);
    request = null;
    button.textContent = "Play";
  };
  time.max = last;
  time.oninput = () => { stopFilm(); draw(Number(time.value)); };
  button.onclick = () => (request === null ? play() : stopFilm());
  draw(0);
}
