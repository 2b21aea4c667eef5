// A map shows the last two keys. Each of the others has a menu, as the level has.
const outerAxes = data.axes?.slice(0, -2) ?? [];
const view = { level: 0, ms: data.headline, outer: outerAxes.map(() => 0), place: null };
const errorsShown = data.errors.filter((ms) => ms > 0 || ms === data.headline);

function cellsInView() {
  let cells = data.levels[view.level].cells;
  outerAxes.forEach((axis, number) => {
    const size = cells.length / axis.labels.length;
    cells = cells.slice(view.outer[number] * size, (view.outer[number] + 1) * size);
  });
  return cells;
}

function chart(cells) {
  const strip = (captions) =>
    html("div", { class: "strip" }, cells.map((cell, index) => cellButton(cell, view.ms, captions[index])));
  if (!data.axes) {
    const ticks = data.errors.map((ms) => ({ at: ms, label: String(ms) }));
    const series = cells.slice(0, 2).map((cell) => ({ name: cell.label, rates: data.errors.map((ms) => exact(rateAt(cell, ms))) }));
    return [curves("timing error in ms", ticks, series), strip(cells.map((cell) => cell.label))];
  }
  if (data.axes.length > 1) return heatMap(cells, ...data.axes.slice(-2), view.ms);
  const [axis] = data.axes, isRising = axis.values?.every((value, index) => !(value < axis.values[index - 1]));
  const ticks = axis.labels.map((label, index) =>
    ({ at: isRising ? axis.values[index] : index, label, isBarred: cells[index].state === "impossible" }));
  const series = errorsShown.map((ms) => ({ name: `at ${ms} ms`, rates: cells.map((cell) => exact(rateAt(cell, ms))) }));
  return [curves(axis.key, ticks, series, (index) => select(cells[index])), strip(axis.labels)];
}

// Where nothing is random there is one attempt, and an interval would only mislead.
const exact = (rate) => rate && (rate.distinct_episodes > 1 ? rate : { ...rate, interval: [] });

function facts(cell) {
  const rates = errorsShown.map((ms) => rateAt(cell, ms)).filter(Boolean).map((rate) => [
    `${rate.timing_error_ms} ms`,
    `${percent(rate.success_rate)} (${rate.interval.map(percent).join("–")})`,
    rate.seconds_to_goal === null ? "–" : `${rate.seconds_to_goal.toFixed(1)} s`,
    ...["fell", "hazard", "timeout"].map((outcome) => percent(rate.outcomes[outcome] / rate.episodes)),
  ]);
  const jumps = cell.jumps.map((jump, index) => [
    `${index + 1}, from (${jump.x.toFixed(0)}, ${jump.y.toFixed(0)})`,
    jump.window_frames === null ? "–" : `${jump.window_frames} (${Math.round((1000 * jump.window_frames) / cell.fps)} ms)`,
    jump.deaths === null ? "–" : percent(jump.deaths),
  ]);
  const seeds = cell.seed_rates.map(percent).join(", ");
  return [
    html("h2", { id: "selected" }, `${cell.level}: ${cell.label}`),
    html("p", {}, cell.reason),
    rates.length > 0 && table("", [["timing error", "wins", "time", "fell", "hazard", "timeout"], ...rates]),
    seeds && html("p", {}, `Each training seed at ${data.headline} ms: ${seeds}.`),
    jumps.length > 0 && data.axes && html("div", { class: "jumps" },
      table("", [["jump", "window in frames", `die at ${data.headline} ms`], ...jumps])),
  ];
}

function select(cell) {
  const cells = cellsInView();
  view.place = cells.indexOf(cell);
  for (const other of cells) other.button.setAttribute("aria-pressed", other === cell);
  show("facts", facts(cell));
  drawStage(data.levels[view.level], cell);
}

// At first, the cell with the most to tell: the one whose rate is nearest a half.
function mostTelling(cells) {
  const dullness = (cell) => (cell.state === "measured" ? Math.abs(cell.success_rate - 0.5) : 1);
  return cells.reduce((best, cell) => (dullness(cell) < dullness(best) ? cell : best));
}

function draw() {
  const cells = cellsInView();
  show("chart", chart(cells));
  show("key", chartKey(cells));
  show("tables", (data.tables?.[view.level] ?? []).slice(1).map(([title, rows]) => table(title, rows)));
  select(cells[view.place] ?? mostTelling(data.axes ? cells : cells.slice(0, 2)));
}

const redrawing = (change) => (index) => { change(index); draw(); };
show("choices",
  choice("Level", data.levels.map((level) => level.name), 0, redrawing((index) => { view.level = index; })),
  outerAxes.map((axis, number) => choice(axis.key, axis.labels, 0, redrawing((index) => { view.outer[number] = index; }))),
  choice("Timing error", errorsShown.map((ms) => `${ms} ms`), errorsShown.indexOf(view.ms),
    redrawing((index) => { view.ms = errorsShown[index]; })));
draw();
