// From dark blue to yellow, which reads the same with every kind of colour blindness.
const RAMP = [[0, 34, 78], [67, 78, 108], [125, 124, 120], [188, 174, 108], [254, 232, 56]];
const SERIES = [["#0060a8", "none"], ["#c44f00", "7 4"], ["#24283c", "2 3"]];
const STATE_MEANINGS = {
  impossible: "impossible: the solver finds no route",
  agent_failure: "agent failed: a route exists, but the agent can't play it",
  finer_frame_skip: "finer skip: beatable only with finer control",
  unknown: "unknown: the solver's budget ended",
  invalid: "invalid tuning",
};

function shade(rate) {
  const step = Math.min(Math.floor(rate * 4), 3), share = rate * 4 - step;
  return `rgb(${RAMP[step].map((low, part) => Math.round(low + share * (RAMP[step + 1][part] - low)))})`;
}

const rateAt = (cell, ms) =>
  cell.state === "measured" ? cell.rates.find((rate) => rate.timing_error_ms === ms) : null;

function cellButton(cell, ms, caption) {
  const rate = rateAt(cell, ms)?.success_rate;
  const words = rate === undefined ? data.states[cell.state] : percent(rate) + (cell.mark ? "*" : "");
  const style = rate === undefined ? "" : `background:${shade(rate)};color:${rate < 0.52 ? "#fff" : "#000"}`;
  cell.button = html("button", {
    type: "button", class: "cell " + cell.state, style, title: cell.label,
    "aria-label": `${cell.label}: ${words}`, onclick: () => select(cell),
  }, caption && html("small", {}, caption), words);
  return cell.button;
}

function heatMap(cells, down, across, ms) {
  const columns = across.labels.length;
  const rows = down.labels.map((label, row) => [
    html("span", {}, label),
    ...cells.slice(row * columns, (row + 1) * columns).map((cell) => cellButton(cell, ms)),
  ]);
  return html("div", { class: "map", style: `grid-template-columns:auto repeat(${columns},minmax(58px,1fr))` },
    html("span", {}), html("span", { class: "name", style: `grid-column:span ${columns}` }, across.key),
    html("span", { class: "name" }, down.key), across.labels.map((label) => html("span", {}, label)), rows);
}

// `ticks` are {at, label, isBarred}. Each of `series` has a name, and a rate or null for each tick.
function curves(axisName, ticks, series, onPick) {
  const [left, right, top, bottom] = [46, 550, 12, 222];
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
  const labels = ticks.map((tick, index) => index % Math.ceil(ticks.length / 10) === 0 &&
    svg("text", { x: x(tick.at), y: bottom + 18, "text-anchor": "middle" }, tick.label));
  const columns = ticks.map((tick, index) => svg("rect", {
    x: x(tick.at) - slot / 2, y: top, width: slot, height: bottom - top,
    fill: tick.isBarred ? "url(#hatch)" : "transparent", onclick: () => onPick?.(index),
  }));
  const drawn = series.map(({ rates }, number) => {
    const [colour, dashes] = SERIES[number % SERIES.length];
    const pen = { stroke: colour, "stroke-width": 2, "pointer-events": "none" };
    const point = (index) => [x(ats[index]), y(rates[index].success_rate)];
    return rates.flatMap((rate, index) => rate && [
      rates[index - 1] && line([point(index - 1), point(index)], { ...pen, "stroke-dasharray": dashes }),
      line(rate.interval.map((end) => [x(ats[index]), y(end)]), { ...pen, "stroke-width": 1 }),
      svg("circle", { cx: point(index)[0], cy: point(index)[1], r: 4, fill: number ? "#fff" : colour, ...pen }),
    ]);
  });
  const names = series.map(({ name }, number) => {
    const [stroke, dashes] = SERIES[number % SERIES.length];
    return sample(line([[0, 7], [26, 7]], { stroke, "stroke-width": 2, "stroke-dasharray": dashes }), name);
  });
  return [
    svg("svg", { viewBox: "0 0 560 264", role: "img", "aria-label": "Success against " + axisName },
      hatching, rules, columns, labels, drawn,
      svg("text", { x: (left + right) / 2, y: 260, "text-anchor": "middle", "font-weight": 600 }, axisName)),
    html("p", { class: "key" }, names),
  ];
}

function chartKey(cells) {
  const ramp = `background:linear-gradient(90deg,${RAMP.map((colour) => `rgb(${colour})`)})`;
  const states = Object.keys(STATE_MEANINGS).filter((state) => cells.some((cell) => cell.state === state));
  return [
    html("span", {}, "0%", html("i", { class: "swatch ramp", style: ramp }), "100% of attempts win"),
    states.map((state) => html("span", {}, html("i", { class: "swatch " + state }), STATE_MEANINGS[state])),
    cells.some((cell) => cell.state === "measured" && cell.mark) &&
      html("span", {}, "* beatable only at a finer frame skip, or by luck in the timing"),
    html("span", {}, "Click a cell to see it played."),
  ];
}
