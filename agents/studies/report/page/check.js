// The page of a check: every level in a table, and one of them in detail.
const EDIT_TILES = 15, EDIT_ASPECT = 5 / 3; // the least width of an edit's picture, and its shape
const EDIT_WIDTH = 330; // px of the page, about
const LONG_TABLE = 12; // rows; a longer table follows the findings, and scrolls past the chosen level

// A picture draws its level's doubts.
for (const { drawn, doubts } of data.levels) if (drawn) drawn.cell.doubts = doubts;

function bar({ verdict, success_rate: rate, interval, result, doubts = [] }) {
  const isRated = verdict === "beatable" && rate !== null;
  const otherRates = doubts.map((doubt) => doubt.success_rate).filter((other) => other !== null);
  const farthest = otherRates[indexOfMost(otherRates, (other) => Math.abs(other - rate))];
  const doubted = farthest === undefined ? doubts.length > 0 && "?" : ` or ${percent(farthest)}`;
  const part = (kind, from, to) => html("i", { class: kind, style: `left:${100 * from}%;width:${100 * (to - from)}%` });
  return html("span", { class: "bar " + verdict, title: result },
    isRated && [part("rate", 0, rate), part("interval", ...interval), data.target && part("target", 0, data.target)],
    html("span", {}, isRated ? [percent(rate), doubted] : result));
}

// A level that isn't drawn has no places to lead to.
function withLinks(text, level) {
  const drawn = data.levels[level]?.drawn;
  return linked(text, drawn ? [ownerOf(drawn.cell, data.headline, { level })] : []);
}

function trouble({ barrier, hardest: [jump], drawn }, index) {
  const places = drawn ? placesOf(drawn.cell, data.headline) : [], worst = places[worstPlace(places)];
  if (worst && !worst.jump) return [withLinks(worst.name, index), " ", html("small", {}, `end ${percent(worst.share)}`)];
  if (!jump) return barrier && ["barred by ", html("a", leadingTo({ level: index }), barrier)];
  const facts = [jump.window_frames !== null && windowOf(jump), jump.deaths && `ends ${percent(jump.deaths)}`];
  return [withLinks(jump.name, index), " ", html("small", {}, present(facts).join(", "))];
}

const confirmation = ({ confirmed }) => confirmed !== null &&
  html("div", { class: confirmed ? "confirmed" : "caution" }, confirmed ? "✓ The route wins in Godot." : "The route lost in Godot.");

function levelsTable(links) {
  const hasFirstTry = data.levels.some((level) => level.first_try_rate);
  const row = (name, rate, change, firstTry, last) => [name, rate, ...(data.isAgainst ? [change] : []), ...(hasFirstTry ? [firstTry] : []), last];
  const rows = data.levels.flatMap((level, index) => [
    row(links[index], bar(level), level.change, level.first_try_rate ? percent(level.first_try_rate) : "",
      [trouble(level, index), confirmation(level), doubtsInShort(level, index)]),
    ...level.sections.map((section) => row(html("span", { class: "section" }, section.name), bar(section))),
  ]);
  const head = row("level", `wins at ${data.headline} ms`, "change", "first try", "what is hardest");
  const attributes = { class: "levels", style: `--figures:${head.length - 3}`, onkeydown: withArrowKeys(links, 1) };
  return [table("", [head, ...rows], attributes), html("p", { class: "legend" },
    html("span", {}, "The dark line under a rate is its 95% interval."),
    data.target && html("span", {}, `The dotted line is the target of ${percent(data.target)}.`),
    data.isAgainst && html("span", {}, "A change is in points, and has a star if it is more than chance."),
    links.length > 1 && html("span", {}, "Click a level, or use the arrow keys, to see it played."))];
}

function still(caption, level, route, change, when) {
  const [x, y, width, height] = change[when], [aroundX, aroundY, across, down] = change.before;
  const [left, top, right, bottom] = level.bounds;
  const wide = isSmall(level) ? Math.max(right - left, (bottom - top) * EDIT_ASPECT) / (1 - 2 * RULER.left / EDIT_WIDTH)
    : Math.max(EDIT_TILES * level.tile, across + 6 * level.tile, (down + 5 * level.tile) * EDIT_ASPECT);
  const within = (centre, size, low, high) => (size >= high - low ? (low + high) / 2 : clamp(centre, low + size / 2, high - size / 2)) - size / 2;
  const tall = wide / EDIT_ASPECT;
  const fromX = within(aroundX + across / 2, wide, left, right), fromY = within(aroundY + down / 2 - level.tile, tall, top, bottom);
  const viewBox = [fromX, fromY, wide, tall], px = wide / EDIT_WIDTH;
  return html("figure", {}, html("figcaption", {}, caption),
    svg("svg", { class: "view", viewBox, role: "img", "aria-label": caption, "font-size": 12 * px },
      svg("rect", { class: "sky", x: left, y: top, width: right - left, height: bottom - top }),
      terrain(level).elements, line(route, { class: "route" }),
      svg("rect", { class: "changed " + when, x, y, width, height }),
      svg("g", { class: "rulers" }, rulers(level.rulers, [fromX, fromY, fromX + wide, fromY + tall], px))));
}

function advice(level) {
  const { drawn } = level, was = level.verdict === "beatable" ? percent(level.success_rate) : level.result;
  return level.edits.map((edit, number) => {
    const now = percent(edit.success_rate), pictures = drawn?.edits[number];
    const title = number ? `Or, for ${now}` : `To bring ${level.name} to ${now}${edit.reaches_target ? "" : ", short of the target"}`;
    // Only one edit is needed, so the alternatives are folded.
    return html("details", { class: "edit", ...(number ? {} : { open: "" }) },
      html("summary", {}, html("b", {}, title), number > 0 && html("span", {}, ": " + edit.description)),
      edit.changes.map(({ description }, index) => [
        html("p", {}, description),
        pictures && html("div", { class: "pair" },
          still(`Before: ${was}`, drawn.level, drawn.cell.route, pictures.changes[index], "before"),
          still(`After: ${withInterval(edit)}`, pictures.level, pictures.route, pictures.changes[index], "after")),
      ]),
      html("p", { class: "file" }, `The edited level is ${edit.level}`));
  });
}

function undrawn(level) {
  const elements = [
    html("p", { class: level.verdict === "invalid" ? "caution" : "reason" }, level.reason),
    level.verdict !== "invalid" &&
      html("p", {}, `Only the ${data.mostPictures} levels with the lowest rates are drawn. Check this one alone to see it.`),
    hardestTable(level.hardest),
  ];
  return { elements, showChosen() {} };
}

const hardestTable = (jumps) => jumps.length > 0 && table("", [
  ["hardest jumps", "window", "attempts"], ...jumps.map((jump) => [jump.name, windowOf(jump), percent(jump.deaths ?? 0)]),
]);

// The jump that changed, or else a doubt that was shown to change the answer.
function openingOf({ opening, verdict, drawn }) {
  const isDecisive = ({ doubt }) => doubt && (verdict === "unknown" || doubt.success_rate !== null);
  const place = placesOf(drawn.cell, data.headline).findIndex(isDecisive);
  return opening ?? (place < 0 ? null : place);
}

const links = data.levels.map((level, index) => button(level.name, (event) => {
  choose({ level: index });
  // On a phone the level is under the table. Arrow keys, whose clicks are not trusted, stay in the table.
  if (event.isTrusted && matchMedia("(max-width: 860px)").matches) reveal(byId("details"), "start");
}, { class: "link" }));
let selected, shown;

function select(index) {
  const level = data.levels[index], { drawn } = level, choice = { level: index };
  links.forEach((link, other) => withAttributes(link, { "aria-current": other === index, tabindex: other === index ? 0 : -1 }));
  selected = index;
  shown = drawn ? details(drawn.level, drawn.cell, data.headline, choice, openingOf(level)) : undrawn(level);
  show("details", html("h2", { class: "selected" }, level.name), cautions(level, index),
    level.difference && html("p", { class: "difference" }, // without what the answer has said
      withLinks(level.difference.replace(data.sentences[0][0], ""), index)),
    level.advice_note && html("p", { class: "caution" }, level.advice_note),
    advice(level), shown.elements, foldedNotes(level)).scrollTop = 0;
}

const [answer, ...findings] = data.sentences.map(([text, level]) => withLinks(text, level));
show("answer", answer);
const list = findings.length > 0 && html("ul", { class: "findings" }, findings.map((each) => html("li", {}, each)));
const isLong = sum(data.levels.map((level) => 1 + level.sections.length)) > LONG_TABLE;
show("chart", isLong && list, levelsTable(links), !isLong && list);
byId("details").classList.toggle("staying", isLong);
startPage([], () => () => {
  const index = chosen("level", links.length, data.opening);
  if (index !== selected) select(index);
  shown.showChosen();
});
