// What is drawn over a level. Marks keep their size on the page, so each zoom draws them again.
const LABEL = { letter: 7, height: 15 }; // px of the page, about

const body = ([x, y], [width, height]) => svg("rect", { class: "player", x: x - width / 2, y: y - height, width, height });
const cross = ([x, y], arm) =>
  svg("path", { class: "cross", d: `M${x - arm},${y - arm}L${x + arm},${y + arm}M${x - arm},${y + arm}L${x + arm},${y - arm}` });
const triangle = ([x, y], side) => svg("path", { class: "danger", d: `M${x},${y}l${-side / 2},${-side}h${side}z` });

// `flight` is the route from the shown jump on, and `linkTo(index)` a link's attributes.
function marks({ level, cell, attempts, places, linkTo }, shown, flight, px) {
  const place = places[shown], radius = (count) => (2.5 + 22 * Math.sqrt(count / attempts.episodes)) * px;
  const [fromX, fromY] = place?.at ?? cell.furthest ?? level.spawn;
  const heading = Math.sign((flight.at(-1) ?? cell.miss?.[1])?.[0] - fromX) || 1;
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
    (!place || place.jump?.kind === "ground") && line(cell.arc.map(([x, y]) => [fromX + heading * x, fromY + y]), { class: "arc" }),
    attempts.deaths.map((spot) => ending(spot, "death", "circle", { cx: spot[0], cy: spot[1], r: radius(spot[2]) })),
    attempts.stalls.map((spot) => {
      const [x, y] = spot, r = radius(spot[2]);
      return ending(spot, "stall", "rect", { x: x - r, y: y - r, width: 2 * r, height: 2 * r });
    }),
    cell.miss && [line(cell.miss, { class: "miss" }), cross(cell.miss[1], 5 * px)],
    cell.left_out.map(({ what, rect: [x, y, width, height] }) => [
      svg("rect", { class: "left-out", x, y, width, height }),
      svg("text", { x: x + width / 2, y: y - 5 * px }, what + "?"),
    ]),
  ];
}

// The places that are in view. Each that has room is named: the shown one first, then the deadliest.
function placeMarks({ places, linkTo }, shown, [left, top, right, bottom], px) {
  const rank = (index) => (index === shown ? 2 : places[index].share ?? -1), taken = [];
  const isInView = (index) => {
    const [x, y] = places[index].at;
    return x >= left && x <= right && y >= top && (y <= bottom || index === shown); // a fall ends below
  };
  return [...places.keys()].filter(isInView).sort((a, b) => rank(b) - rank(a)).map((index) => {
    const { kind, name, at, share } = places[index];
    const words = name + (share ? `: ${percent(share)}` : ""), half = words.length * LABEL.letter * px / 2;
    const x = clamp(at[0], left + half + RULER.left * px, right - half), y = Math.min(at[1] + 18 * px, bottom - 4 * px);
    const hasRoom = !taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < LABEL.height * px);
    const isNamed = index === shown || (hasRoom && kind !== "danger" && Math.abs(x - at[0]) < half);
    if (isNamed) taken.push({ x, y, half });
    return svg("a", { ...linkTo(index), class: index === shown ? "place shown" : "place", tabindex: -1 },
      svg("title", {}, name),
      kind === "jump" && svg("circle", { class: "take-off", cx: at[0], cy: at[1], r: 5 * px }),
      kind === "danger" && triangle(at, 12 * px),
      isNamed && svg("text", { x, y }, words));
  }).reverse();
}

function marksKey({ cell, attempts, ms }) {
  const stroke = (kind) => line([[0, 7], [26, 7]], { class: kind });
  const square = (kind) => svg("rect", { class: kind, x: 7, y: 1, width: 12, height: 12 });
  const { height, distance: length } = cell.jump;
  return [
    cell.route.length > 0 && sample([stroke("route"), svg("circle", { class: "take-off", cx: 13, cy: 7, r: 4 })], "the route, and a take-off"),
    sample(stroke("arc"), `a full running jump: ${height.toFixed(0)} px high, ${length.toFixed(0)} px long`),
    attempts.deaths.length > 0 && sample(svg("circle", { class: "death", cx: 13, cy: 7, r: 6 }), `deaths at ${ms} ms; larger is more`),
    attempts.stalls.length > 0 && sample(square("stall"), "timeouts"),
    attempts.films.length > 0 && sample(stroke("trail"), "the attempt shown"),
    cell.first_try_places.length > 0 && sample(triangle([13, 13], 12), "a danger to a newcomer"),
    cell.miss && sample(cross([13, 7], 5), "where the player had to get"),
    cell.left_out.length > 0 && sample(square("left-out"), "not simulated"),
    cell.ledges.length > 0 && sample(stroke("ledge"), "only this tuning gets here"),
  ];
}
