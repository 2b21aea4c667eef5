// From dark blue to yellow, which reads the same with every kind of colour blindness.
const RAMP = [[0, 34, 78], [67, 78, 108], [125, 124, 120], [188, 174, 108], [254, 232, 56]];
const SERIES = [["#0060a8", "none"], ["#c44f00", "7 4"], ["#24283c", "2 3"]];
const MOST_LABELS = 20, LETTERS_ACROSS = 40; // that fit above a map on a phone

function shade(rate) {
  const step = Math.min(Math.floor(rate * 4), 3), share = rate * 4 - step;
  return `rgb(${RAMP[step].map((low, part) => Math.round(low + share * (RAMP[step + 1][part] - low)))})`;
}

// A cell without a rate has a word, and a sign for where the word has no room.
function cellButton(cell, ms, caption, onclick) {
  const rate = rateAt(cell, ms)?.success_rate, state = data.states[cell.state];
  const words = state?.word ?? percent(rate) + (cell.mark ? "*" : ""), [number, ...unit] = words.split(/(?=%)/);
  const style = state ? "" : `background:${shade(rate)};color:${rate < 0.52 ? "#fff" : "#000"}`;
  const label = `${cell.label}: ${state ? words : withInterval(rateAt(cell, ms))}`;
  return button([
    caption && html("small", {}, caption),
    html("span", { class: "word" }, number, html("span", { class: "unit" }, unit)),
    state && html("span", { class: "sign" }, state.sign),
  ], onclick, { class: `cell ${state ? "unrated " : ""}${cell.state}`, style, title: label, "aria-label": label });
}

// Arrow keys move among buttons that lie in rows of so many columns.
const withArrowKeys = (buttons, columns) => (event) => {
  const from = buttons.indexOf(event.target), column = from % columns;
  const step = {
    ArrowLeft: column > 0 ? -1 : 0, ArrowRight: column < columns - 1 ? 1 : 0, ArrowUp: -columns, ArrowDown: columns,
  }[event.key];
  if (step === undefined || event.altKey || event.metaKey) return; // with those, an arrow is Back
  event.preventDefault();
  buttons[from + step]?.focus();
  buttons[from + step]?.click();
};

const strip = (buttons) => html("div", { class: "strip", onkeydown: withArrowKeys(buttons, buttons.length) }, buttons);

function heatMap(buttons, down, across) {
  const columns = across.labels.length;
  const rows = down.labels.map((label, row) => [html("span", {}, label), buttons.slice(row * columns, (row + 1) * columns)]);
  const longest = Math.max(...across.labels.map((label) => label.length));
  const every = Math.ceil(columns / MOST_LABELS), isCrowded = columns * (longest + 1) > LETTERS_ACROSS;
  return html("div", { class: "map", style: `--columns:${columns}`, onkeydown: withArrowKeys(buttons, columns) },
    html("span", { class: "name" }, `${down.key} ↓`, html("span", {}, `${across.key} →`)), html("span", {}),
    across.labels.map((label, column) => html("span", { class: isCrowded ? "column crowded" : "column" }, column % every === 0 && label)),
    rows);
}

// `ticks` are {at, label, isBarred, isChosen}. Each of `series` has a name, a rate or null for each
// tick, and may be faint.
function curves(axisName, ticks, series, onPick) {
  const [left, right, top, bottom] = [46, 450, 12, 182];
  const ats = ticks.map((tick) => tick.at), low = Math.min(...ats), span = Math.max(...ats) - low || 1;
  const slot = (right - left) / ticks.length;
  const x = (at) => left + slot / 2 + ((at - low) / span) * (right - left - slot);
  const y = (rate) => bottom - rate * (bottom - top);
  const hatching = svg("pattern", { id: "hatch", width: 7, height: 7, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
    svg("rect", { width: 2, height: 7, fill: "#d5d8e0" }));
  const rules = [0, 0.25, 0.5, 0.75, 1].map((rate) => [
    line([[left, y(rate)], [right, y(rate)]], { stroke: "#d9dde8" }),
    svg("text", { x: left - 6, y: y(rate) + 4, "text-anchor": "end" }, percent(rate)),
  ]);
  const labels = ticks.map((tick, index) => index % Math.ceil(ticks.length / 8) === 0 &&
    svg("text", { x: x(tick.at), y: bottom + 18, "text-anchor": "middle" }, tick.label));
  const chosenLine = (points) => line(points, { stroke: "#0060a830", "stroke-width": 6 }), chosenTick = ticks.find((tick) => tick.isChosen);
  const columns = ticks.map((tick, index) => svg("rect", {
    x: x(tick.at) - slot / 2, y: top, width: slot, height: bottom - top,
    fill: tick.isBarred ? "url(#hatch)" : "transparent", onclick: () => onPick?.(index),
  }));
  const drawn = series.map(({ rates, isFaint }, number) => {
    const [colour, dashes] = SERIES[number % SERIES.length];
    const pen = { stroke: colour, "stroke-width": 2, opacity: isFaint ? 0.3 : 1, "pointer-events": "none" };
    const point = (index) => [x(ats[index]), y(rates[index].success_rate)];
    return rates.flatMap((rate, index) => rate && [
      rates[index - 1] && line([point(index - 1), point(index)], { ...pen, "stroke-dasharray": dashes }),
      // Where nothing is random there is one attempt, and an interval would only mislead.
      rate.distinct_episodes > 1 && line(rate.interval.map((end) => [x(ats[index]), y(end)]), { ...pen, "stroke-width": 1 }),
      svg("circle", { cx: point(index)[0], cy: point(index)[1], r: 4, fill: number ? "#fff" : colour, ...pen }),
    ]);
  });
  const names = series.map(({ name }, number) => {
    const [stroke, dashes] = SERIES[number % SERIES.length];
    return sample(line([[0, 7], [26, 7]], { stroke, "stroke-width": 2, "stroke-dasharray": dashes }), name);
  });
  return [
    svg("svg", { class: "curves", viewBox: "0 0 460 224", role: "img", "aria-label": "Success against " + axisName },
      hatching, rules, chosenTick && chosenLine([[x(chosenTick.at), top], [x(chosenTick.at), bottom]]), columns, labels, drawn,
      svg("text", { x: (left + right) / 2, y: 220, "text-anchor": "middle", "font-weight": 600 }, axisName)),
    html("p", { class: "legend" }, names,
      sample(line([[13, 0], [13, 14]], { stroke: SERIES[0][0] }), "95% interval"),
      chosenTick && sample(chosenLine([[13, 0], [13, 14]]), "the chosen error")),
  ];
}

function chartKey(cells) {
  const states = Object.entries(data.states).filter(([state]) => cells.some((cell) => cell.state === state));
  const swatch = ({ from, to }) =>
    html("i", { class: "swatch", style: `background:linear-gradient(90deg,${shade(from)},${shade((from + to) / 2)},${shade(to)})` });
  return html("p", { class: "legend chart-key" },
    data.grades.map((grade) => html("span", {}, swatch(grade), html("b", {}, grade.word), ": " + grade.meaning)),
    states.map(([state, { word, sign, meaning }]) =>
      html("span", {}, html("i", { class: "swatch unrated " + state }, sign), html("b", {}, word), ": " + meaning)),
    cells.some((cell) => cell.state === "measured" && cell.mark) &&
      html("span", {}, "* beatable only at a finer frame skip, or by luck in the timing"),
    html("span", {}, "Click a cell, or use the arrow keys, to see it played."));
}
