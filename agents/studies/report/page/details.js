// One cell at one timing error: its picture, its figures and its jumps.
const JUMP_KINDS = { air: " in the air", wall: " off a wall" };

const rateAt = (cell, ms) =>
  cell.state === "measured" ? cell.rates.find((rate) => rate.timing_error_ms === ms) : null;

function windowOf({ window_frames: frames, capped }, fps) {
  const plus = capped ? "+" : "";
  return frames === null ? "–" : `${frames}${plus} (${Math.round(1000 * frames / fps)}${plus} ms)`;
}

function figures(rate) {
  const columns = [
    [`wins at ${rate.timing_error_ms} ms`, `${percent(rate.success_rate)} (${rate.interval.map(percent).join("–")})`],
    typeof rate.clean_rate === "number" && ["no stumble", percent(rate.clean_rate)],
    ["time", rate.seconds_to_goal === null ? "–" : `${rate.seconds_to_goal.toFixed(1)} s`],
    ...["fell", "hazard", "timeout"].map((outcome) => [outcome, percent(rate.outcomes[outcome] / rate.episodes)]),
  ].filter(Boolean);
  return table("", [0, 1].map((row) => columns.map((column) => column[row])), { class: "figures" });
}

// A click on a jump turns the picture to it.
function jumpsTable(cell, ms, drawn) {
  const rows = cell.jumps.map((jump, index) => [
    button(`${jump.number}, from ${jump.place}${JUMP_KINDS[jump.kind] ?? ""}`,
      () => { drawn.showJump(index); highlight(); drawn.scrollIntoView({ block: "nearest" }); }, { class: "link" }),
    windowOf(jump, cell.fps),
    deathsOf(jump, ms) === null ? "–" : percent(deathsOf(jump, ms)),
  ]);
  const highlight = () => rows.forEach(([link], index) => link.setAttribute("aria-current", index === Number(drawn.dataset.jump)));
  highlight();
  const rate = rateAt(cell, ms), shares = cell.jumps.map((jump) => deathsOf(jump, ms));
  const died = rate ? (rate.outcomes.fell + rate.outcomes.hazard) / rate.episodes : 0;
  const elsewhere = shares.includes(null) ? 0 : shares.reduce((rest, share) => rest - share, died);
  return table("", [
    ["jump", "window in frames", `deaths at ${ms} ms`], ...rows,
    ...(elsewhere > 1e-9 ? [["elsewhere", "", percent(elsewhere)]] : []),
  ], { class: "jumps" });
}

function details(level, cell, ms, opening) {
  const drawn = picture(level, cell, ms, opening), rate = rateAt(cell, ms);
  const seeds = ms === data.headline && cell.seed_rates.map(percent).join(", ");
  return [
    html("h2", { class: "selected" }, cell.label ? `${level.name}: ${cell.label}` : level.name),
    drawn,
    html("p", { class: "reason" }, cell.reason),
    rate && figures(rate),
    seeds && html("p", {}, `Each training seed: ${seeds}.`),
    cell.jumps.length > 0 && jumpsTable(cell, ms, drawn),
  ];
}
