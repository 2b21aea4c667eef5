// The page of a sweep, a tuning search or a comparison.
// A map shows the last two keys. Each of the others has a menu, as the level has.
const mapAxes = data.axes.slice(-2), outerAxes = data.axes.slice(0, -2);

// A button for beside the answer, which leads to its notes.
const notesButton = ({ length }) => length > 0 &&
  button(length > 1 ? `${length} notes` : "1 note", () => reveal(document.querySelector(".notes")), { class: "caution" });
const notesList = (notes) => html("div", { class: "notes" }, notes.map((note) => html("p", { class: "caution" }, note)));

function chart(grid, featured, buttons, ms) {
  const featuredStrip = featured.length > 0 && strip(buttons.slice(grid.length));
  const gridButtons = buttons.slice(0, grid.length);
  if (mapAxes.length === 2) return [featuredStrip, heatMap(gridButtons, ...mapAxes)];
  if (mapAxes.length === 0) {
    const ticks = data.measuredErrors.map((at) => ({ at, label: String(at), isChosen: at === ms }));
    const series = featured.slice(0, 2).map((cell) => ({ name: cell.label, rates: ticks.map(({ at }) => rateAt(cell, at)) }));
    return [curves("timing error in ms", ticks, series), featuredStrip];
  }
  const [{ key, labels, values }] = mapAxes, isRising = values?.every((value, index) => !(value < values[index - 1]));
  const ticks = labels.map((label, index) =>
    ({ at: isRising ? values[index] : index, label, isBarred: grid[index].verdict === "no_route" }));
  const series = data.errors.map((at) => ({ name: `at ${at} ms`, isFaint: at !== ms, rates: grid.map((cell) => rateAt(cell, at)) }));
  return [featuredStrip, curves(key, ticks, series, (index) => buttons[index].click()), strip(gridButtons)];
}

function draw(choices) {
  const level = data.levels[choices.level], ms = data.errors[choices.error];
  const slice = outerAxes.reduce((index, axis, number) => index * axis.labels.length + choices["key" + number], 0);
  const story = level.stories[choices.error][slice], size = level.grid.length / level.stories[choices.error].length;
  const grid = level.grid.slice(slice * size, (slice + 1) * size), cells = [...grid, ...level.featured];

  const withLinks = (text, about) => linked(text, about.map((cell) => ownerOf(cells[cell], ms, { cell })));
  const caption = (cell, index) => (index >= size ? cell.label : mapAxes.length === 1 && mapAxes[0].labels[index]);
  const buttons = cells.map((cell, index) => cellButton(cell, ms, caption(cell, index), () => choose({ cell: index })));
  const [answer, ...findings] = story.sentences.map((sentence) => withLinks(sentence, story.about));
  show("answer", answer, notesButton(level.notes));
  show("chart", chart(grid, level.featured, buttons, ms), chartKey(cells));
  show("findings",
    html("ul", {}, findings.map((sentence) => html("li", {}, sentence))), notesList(level.notes),
    story.tables.map(([title, rows, about]) => table(title, rows.map((row) => row.map((text, column) => {
      if (!(column in about)) return text.replace(/\(.*\)/, (interval) => interval.replaceAll(" ", "\u00a0"));
      const [name, figures] = text.split(/: (?=[^:]*$)/);
      return [withLinks(name, [about[column]]), html("small", {}, figures)];
    })), { class: about.length ? "pairs" : "" })));
  let selected, shown;

  function select(index) {
    const cell = cells[index];
    buttons.forEach((each, other) => withAttributes(each, {
      "aria-pressed": other === index,
      // Tab stops once in the map and once among the featured cells.
      tabindex: other === index || other === (index < size ? size : 0) ? 0 : -1,
    }));
    [selected, shown] = [index, details(level, cell, ms, { cell: index }, story.jumps[index])];
    show("details", html("h2", { class: "selected" }, `${level.name}: ${cell.label}`), shown.elements);
  }

  return () => {
    const index = chosen("cell", cells.length, story.opening);
    if (index !== selected) select(index);
    shown.showChosen();
  };
}

startPage([
  { name: "level", label: "Level", options: data.levels.map((level) => level.name), first: data.opening },
  { name: "error", label: "Timing error", options: data.errors.map((ms) => `${ms} ms`), first: data.errors.indexOf(data.headline) },
  ...outerAxes.map((axis, number) => ({ name: "key" + number, label: axis.key, options: axis.labels, first: 0 })),
], draw);
