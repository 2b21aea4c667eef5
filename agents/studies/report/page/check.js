// The page of a check: every level in a table, and one of them in detail.
const EDIT_TILES = 15, EDIT_ASPECT = 5 / 3; // the least width of an edit's picture, and its shape

function bar({ verdict, success_rate: rate, result }) {
  const isRated = verdict === "beatable" && rate !== null;
  const part = (share, kind) => html("i", { class: kind, style: `width:${100 * share}%` });
  return html("span", { class: "bar " + verdict, title: result },
    isRated && [part(rate, "rate"), data.target && part(data.target, "target")],
    html("span", {}, isRated ? percent(rate) : result));
}

function hardest({ jumps: [jump] }) {
  if (!jump) return "";
  const frames = jump.window_frames === null ? "" : `${jump.window_frames}${jump.capped ? "+" : ""} frames`;
  return [frames.replace(/^1 frames/, "1 frame"), jump.deaths ? `ends ${percent(jump.deaths)}` : ""].filter(Boolean).join(", ");
}

function levelsTable(links) {
  const rows = data.levels.flatMap((level, index) => [
    [links[index], bar(level), ...(data.isAgainst ? [level.change] : []), hardest(level)],
    ...level.sections.map((section) =>
      [html("span", { class: "section" }, section.name), bar(section), ...(data.isAgainst ? [""] : []), ""]),
  ]);
  const head = ["level", `wins at ${data.headline} ms`, ...(data.isAgainst ? ["change"] : []), "hardest jump"];
  const [, element] = table("", [head, ...rows]);
  element.classList.add("levels");
  element.onkeydown = withArrowKeys(links, 1);
  return [element, html("p", { class: "legend" },
    data.target && html("span", {}, `The dotted line is the target of ${percent(data.target)}.`),
    data.isAgainst && html("span", {}, "A change is in points, and has a star if it is more than chance."),
    links.length > 1 && html("span", {}, "Click a level, or use the arrow keys, to see it played."))];
}

function still(caption, level, route, change, when) {
  const [x, y, width, height] = change[when], [aroundX, aroundY, across, down] = change.before;
  const wide = Math.max(EDIT_TILES * level.tile, across + 6 * level.tile, (down + 5 * level.tile) * EDIT_ASPECT);
  const within = (centre, size, low, high) => (size >= high - low ? (low + high) / 2 : clamp(centre, low + size / 2, high - size / 2)) - size / 2;
  const [left, top, right, bottom] = level.bounds, tall = wide / EDIT_ASPECT;
  const viewBox = [within(aroundX + across / 2, wide, left, right), within(aroundY + down / 2 - level.tile, tall, top, bottom), wide, tall];
  return html("figure", {}, html("figcaption", {}, caption),
    svg("svg", { class: "view", viewBox, role: "img", "aria-label": caption, "font-size": wide / 28 },
      svg("rect", { class: "sky", x: left, y: top, width: right - left, height: bottom - top }),
      terrain(level).elements, line(route, { class: "route" }),
      svg("rect", { class: "changed " + when, x, y, width, height })));
}

function advice(level) {
  const { drawn } = level, was = level.verdict === "beatable" ? percent(level.success_rate) : level.result;
  return level.edits.map((edit, number) => {
    const now = percent(edit.success_rate), pictures = drawn?.edits[number];
    const title = number ? `Or, for ${now}` : `To bring ${level.name} to ${now}${edit.reaches_target ? "" : ", short of the target"}`;
    return html("section", { class: "edit" }, html("h2", {}, title),
      edit.changes.map(({ description }, index) => [
        html("p", {}, description),
        pictures && html("div", { class: "pair" },
          still(`Before: ${was}`, drawn.level, drawn.cell.route, pictures.changes[index], "before"),
          still(`After: ${now} (${edit.interval.map(percent).join("–")})`, pictures.level, pictures.route, pictures.changes[index], "after")),
      ]),
      html("p", { class: "file" }, `The edited level is ${edit.level}`));
  });
}

function undrawn(level) {
  return [
    html("h2", { class: "selected" }, level.name),
    html("p", { class: level.verdict === "invalid" ? "caution" : "reason" }, level.reason),
    level.verdict !== "invalid" &&
      html("p", {}, `Only the ${data.mostPictures} levels with the lowest rates are drawn. Check this one alone to see it.`),
  ];
}

function hardestTable({ jumps }) {
  const rows = jumps.filter((jump) => jump.deaths).map((jump) => [`${jump.number}, from ${jump.place}`, percent(jump.deaths)]);
  return rows.length > 0 && table("", [["deadliest jumps", "deaths"], ...rows]);
}

const links = data.levels.map((level, index) => button(level.name, () => {
  choose("level", index, false);
  select(index);
  if (matchMedia("(max-width: 860px)").matches) byId("details").scrollIntoView({ block: "start" });
}, { class: "link" }));

function select(index) {
  const level = data.levels[index], { drawn } = level;
  links.forEach((link, other) => withAttributes(link, { "aria-current": other === index, tabindex: other === index ? 0 : -1 }));
  show("details", advice(level), drawn ? details(drawn.level, drawn.cell, data.headline) : undrawn(level));
  show("notes",
    (level.notes.length > 0 || level.jumps.some((jump) => jump.deaths) || level.before?.description) && html("h2", {}, "About " + level.name),
    level.before?.description && html("p", {}, level.before.description),
    hardestTable(level), level.notes.map((note) => html("p", { class: "caution" }, note)));
}

// At first, the level that most needs a look: one with advice, or else the lowest rate.
const need = (level) => (level.drawn ? 2 * (level.edits.length > 0) - (level.success_rate ?? 0.5) : -2);
show("chart", levelsTable(links));
startMenus([], () => select(chosen("level", links.length, indexOfMost(data.levels, need))));
