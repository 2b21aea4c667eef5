// What is drawn over a level. Marks keep their size on the page, so each zoom draws them again.
const LABEL = { letter: 7, height: 15 }; // px of the page, about
const ARC_TILES = 1.5; // an arc that passes this near a miss is the jump that missed
const LEAST_DOUBT = 14; // px of the page
const MOST_HEARTS = 8; // more hit points are shown as a number

const body = ([x, y], [width, height]) => svg("rect", { class: "player", x: x - width / 2, y: y - height, width, height });
const hearts = ([x, y], [, height], left, all) => svg("text", { class: "health", x, y: y - height, dy: "-.4em" },
  all > MOST_HEARTS ? `♥ ${left}` : "♥".repeat(left).padEnd(all, "♡"));
const cross = ([x, y], arm) =>
  svg("path", { class: "cross", d: `M${x - arm},${y - arm}L${x + arm},${y + arm}M${x - arm},${y + arm}L${x + arm},${y - arm}` });
const triangle = ([x, y], side) => svg("path", { class: "danger", d: `M${x},${y}l${-side / 2},${-side}h${side}z` });

// A full running jump, on the side of `toward`.
function arcFrom({ arc }, [fromX, fromY], toward) {
  const heading = Math.sign(toward?.[0] - fromX) || 1;
  return arc.map(([x, y]) => [fromX + heading * x, fromY + y]);
}

// The nearest miss may not be by a jump from the furthest place. Then that jump would only mislead.
function arcToMiss(cell, tile) {
  const arc = cell.miss && cell.furthest ? arcFrom(cell, cell.furthest, cell.miss[1]) : [];
  return arc.slice(1).some((point) => distance(point, cell.miss[0]) < ARC_TILES * tile) ? arc : [];
}

// `flight` is the route from the shown jump on, and `linkTo(index)` a link's attributes.
function marks({ level, cell, attempts, places, linkTo }, shown, flight, px) {
  const place = places[shown], radius = (count) => (2.5 + 22 * Math.sqrt(count / attempts.episodes)) * px;
  const arc = !place ? arcToMiss(cell, level.tile) : place.jump?.kind === "ground" ? arcFrom(cell, place.at, flight[flight.length >> 1]) : [];
  const own = new Set(place?.spots), isOther = (spot) => own.size > 0 && !own.has(spot);

  function ending(spot, kind, shape, attributes) {
    const index = places.findIndex(({ spots }) => spots.includes(spot)), [, , count, jump] = spot;
    const drawn = svg(shape, { class: kind + (isOther(spot) ? " other" : ""), "data-jump": jump, "data-count": count, ...attributes },
      svg("title", {}, `${places[index]?.name ?? kind}: ${count} of ${attempts.episodes} attempts end here`));
    return index < 0 ? drawn : svg("a", { ...linkTo(index), tabindex: -1 }, drawn);
  }

  return [
    cell.ledges.map(({ x, y, width }) => line([[x, y], [x + width, y]], { class: "ledge" })),
    line(cell.route, { class: "route" }),
    line(arc, { class: "arc" }),
    attempts.deaths.map((spot) => ending(spot, "death", "circle", { cx: spot[0], cy: spot[1], r: radius(spot[2]) })),
    attempts.stalls.map((spot) => {
      const [x, y] = spot, r = radius(spot[2]);
      return ending(spot, "stall", "rect", { x: x - r, y: y - r, width: 2 * r, height: 2 * r });
    }),
    cell.miss && [line(cell.miss, { class: "miss" }), cross(cell.miss[1], 5 * px)],
    cell.out_of_reach.map(([cx, cy]) => svg("circle", { class: "unreached", cx, cy, r: Math.max(level.tile * 0.6, 9 * px) })),
    cell.left_out.map(({ what, rect: [x, y, width, height] }) => [
      svg("rect", { class: "left-out", x, y, width, height }),
      svg("text", { x: x + width / 2, y: y - 5 * px }, what + "?"),
    ]),
  ];
}

// Returns `label(words, point)`, a text under that point and within the view. It is false if there
// is no room, unless it `isNeeded`.
function labeller([left, , right, bottom], px) {
  const taken = [];
  return (words, at, isNeeded = false) => {
    const half = words.length * LABEL.letter * px / 2;
    const x = clamp(at[0], left + half + RULER.left * px, right - half), y = Math.min(at[1] + 18 * px, bottom - 4 * px);
    const hasRoom = !taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < LABEL.height * px);
    if (!isNeeded && !(hasRoom && Math.abs(x - at[0]) < half)) return false;
    taken.push({ x, y, half });
    return svg("text", { x, y }, words);
  };
}

const isWithin = ([left, top, right, bottom]) => ([x, y]) => x >= left && x <= right && y >= top && y <= bottom;

// Each kind of thing that is left out is named at the first that is in view, if that has room.
function ignoredNames({ level, cell }, inView, label) {
  const isNamed = (what) => cell.left_out?.some((thing) => thing.what === what);
  return svg("g", { class: "ignored-names" }, level.ignored.filter(([what]) => !isNamed(what)).map(([what, rects]) => {
    const at = rects.map(footOf).find(isWithin(inView));
    return at && label(what, at);
  }));
}

// The places that are in view. Each that has room is named: the shown one, doubts, then the deadliest.
function placeMarks({ level, places, linkTo }, shown, [left, top, right, bottom], px, label) {
  const rank = (index) => (index === shown ? 2 : places[index].doubt ? 1.5 : places[index].share ?? -1);
  // A fall ends below the view.
  const isInView = (index) => isWithin([left, top, right, index === shown ? Infinity : bottom])(places[index].at);
  return [...places.keys()].filter(isInView).sort((a, b) => rank(b) - rank(a)).map((index) => {
    const { kind, name, at, share } = places[index];
    const words = name + (share ? `: ${percent(share)}` : "");
    const drop = kind === "jump" ? level.tile + 2 * px : 0; // so that the name doesn't hide the ledge
    return svg("a", { ...linkTo(index), class: index === shown ? "place shown" : "place", tabindex: -1 },
      svg("title", {}, name),
      kind === "jump" && svg("circle", { class: "take-off", cx: at[0], cy: at[1], r: 5 * px }),
      kind === "danger" && triangle(at, 12 * px),
      (index === shown || kind !== "danger") && label(words, [at[0], at[1] + drop], index === shown));
  }).reverse();
}

const doubtBox = ([x, y, width, height]) =>
  [svg("rect", { class: "doubted", x, y, width, height }), svg("text", { class: "query", x: x + width / 2, y: y + height / 2 }, "?")];

// A doubt's box has a least size, as it may be a mere point.
const doubtMarks = ({ places, linkTo }, shown, px) => places.map(({ doubt }, index) => doubt &&
  svg("a", { ...linkTo(index), class: index === shown ? "shown" : "", tabindex: -1 }, svg("title", {}, doubt.what),
    doubt.rects.map(([x, y, width, height]) => {
      const [across, down] = [width, height].map((side) => Math.max(side, LEAST_DOUBT * px));
      return doubtBox([x + (width - across) / 2, y + (height - down) / 2, across, down]);
    })));

const doubtsKey = ({ places }) => places.some(({ doubt }) => doubt) && sample(doubtBox([6, 0, 14, 14]), "a doubt");

function marksKey({ level, cell, attempts, ms }) {
  const stroke = (kind) => line([[0, 7], [26, 7]], { class: kind });
  const square = (kind) => svg("rect", { class: kind, x: 7, y: 1, width: 12, height: 12 });
  const { height, distance: length } = cell.jump;
  return [
    cell.route.length > 0 && sample([stroke("route"), svg("circle", { class: "take-off", cx: 13, cy: 7, r: 4 })], "the route, and a take-off"),
    (cell.jumps.length > 0 || arcToMiss(cell, level.tile).length > 0) &&
      sample(stroke("arc"), `a full running jump: ${height.toFixed(0)} px high, ${length.toFixed(0)} px long`),
    attempts.deaths.length > 0 && sample(svg("circle", { class: "death", cx: 13, cy: 7, r: 6 }), `deaths at ${ms} ms; larger is more`),
    attempts.stalls.length > 0 && sample(square("stall"), "timeouts"),
    attempts.films.length > 0 && sample(stroke("trail"), "the attempt shown"),
    attempts.films[0]?.health.length > 0 && sample(svg("text", { class: "health", x: 7, y: 12 }, "♥"), "hit points"),
    cell.first_try_places.length > 0 && sample(triangle([13, 13], 12), "a danger to a newcomer"),
    cell.miss && sample(cross([13, 7], 5), "where the player had to get"),
    cell.out_of_reach.length > 0 && sample(svg("circle", { class: "unreached", cx: 13, cy: 7, r: 6 }), "a pickup that no route has"),
    cell.left_out.length > 0 && sample(square("left-out"), "not simulated, and may lead on"),
    cell.ledges.length > 0 && sample(stroke("ledge"), "only this tuning gets here"),
  ];
}
