// One cell at one timing error: its picture, its figures and its places.
function windowOf({ window_frames: frames, capped }, fps) {
  if (frames === null) return "–";
  const plus = capped ? "+" : "", time = fps ? ` (${Math.round(1000 * frames / fps)}${plus} ms)` : "";
  return `${frames}${plus} ${frames === 1 ? "frame" : "frames"}${time}`;
}

// Such as "12% pressed jump too late; 3% hit an enemy". The shares are of all attempts.
const causesInWords = (causes) => Object.entries(causes).filter(([, share]) => share > 0).sort((a, b) => b[1] - a[1])
  .map(([cause, share]) => `${percent(share)} ${data.causes[cause]}`).join("; ");

// The sentence on the jump that traps the most attempts, if any does.
function afterJump(places, linkTo) {
  const index = indexOfMost(places, ({ traps }) => traps ?? 0), { name, traps } = places[index];
  return traps > 0 && [" The ", html("a", linkTo(index), name), ` traps ${percent(traps)}.`];
}

function aboutPlace(place, { cell, places, linkTo }) {
  const { kind, jump, share } = place, how = causesInWords(place.causes);
  const name = html("a", linkTo(places.indexOf(place)), place.name);
  if (kind === "doubt") return [name, `: ${place.doubt.what}`];
  if (kind === "danger") return ["The ", name, ` is likely to end ${percent(place.lives)} of a newcomer's first lives.`];
  const ends = `${share ? percent(share) : "none"} of the attempts${how && ": " + how}.`;
  if (!jump) return ["The ", name, ` end ${ends}`, kind === "timeout" && afterJump(places, linkTo)];
  const facts = [jump.window_frames !== null && `has a window of ${windowOf(jump, cell.fps)}`,
    share !== null && (place.traps && !share ? `traps ${percent(place.traps)} of the attempts.` : `ends ${ends}`)];
  return ["The ", name, ` ${present(facts).join(", and ") || "is on the route"}${share === null ? "." : ""}`,
    share > 0 && place.traps > 0 && ` It traps another ${percent(place.traps)}.`];
}

function figures(cell, rate) {
  const columns = [
    [`wins at ${rate.timing_error_ms} ms`, withInterval(rate)],
    cell.lapse_survival !== null && ["first try", percent(cell.lapse_survival * rate.success_rate)],
    typeof rate.clean_rate === "number" && ["no stumble", percent(rate.clean_rate)],
    ["median time", rate.seconds_to_goal === null ? "–" : `${rate.seconds_to_goal.toFixed(1)} s`],
    ...["fell", "hazard", "timeout"].map((outcome) => [outcome, percent(rate.outcomes[outcome] / rate.episodes)]),
  ];
  return html("dl", { class: "figures" },
    present(columns.map((column) => column && html("div", {}, html("dt", {}, column[0]), html("dd", {}, column[1])))));
}

// Each place has one row. `links` has a link to each.
function placeTables({ cell, places, ms }, links) {
  const name = (place) => links[places.indexOf(place)];
  const frames = ({ jump }) => (jump ? windowOf(jump, cell.fps) : "");
  const losses = places.filter(({ share }) => share).sort((a, b) => b.share - a.share)
    .map((place) => [[name(place), html("small", {}, causesInWords(place.causes))], frames(place), percent(place.share)]);
  const dangers = places.filter(({ kind }) => kind === "danger").map((place) => [name(place), percent(place.lives)]);
  const others = places.filter(({ jump, share }) => jump && !share)
    .map((place) => [[name(place), place.traps > 0 && html("small", {}, `traps ${percent(place.traps)}`)], frames(place)]);
  const ifAny = (kind, head, rows) => rows.length > 0 && table("", [head, ...rows], { class: "places " + kind });
  return [
    ifAny("losses", [`where attempts end at ${ms} ms`, "window", "attempts"], losses),
    ifAny("dangers", ["where a newcomer is likely to die", "first lives"], dangers),
    ifAny("jumps", [rateAt(cell, ms) ? "jumps with no deaths" : "jumps", "window"], others),
  ];
}

// `choice` is what leads to this cell in the address. Returns the elements, and `showChosen`, which
// turns to the address's place. Without one that is `opening`, or else the worst.
function details(level, cell, ms, choice, opening) {
  const places = placesOf(cell, ms), rate = rateAt(cell, ms), linkTo = (place) => leadingTo({ ...choice, place });
  const subject = { level, cell, ms, places, linkTo, attempts: attemptsAt(cell, ms) };
  const drawn = picture(subject), links = places.map(({ name }, index) => html("a", linkTo(index), name));
  const seeds = ms === data.headline && cell.seed_rates.map(percent).join(", ");
  const reason = html("p", { class: "reason" }, linked(cell.reason, [{ places, choice }]));

  function showChosen() {
    const index = chosen("place", places.length, opening ?? worstPlace(places));
    drawn.showPlace(index);
    links.forEach((link, other) => link.setAttribute("aria-current", other === index));
  }

  const elements = [
    !rate && reason, // it is the answer, so it comes first
    drawn,
    html("p", { class: "legend picture-key" }, cell.body && marksKey(subject), doubtsKey(subject), terrainKey(level)),
    rate && [figures(cell, rate), reason],
    seeds && html("p", {}, `Each training seed: ${seeds}.`),
    placeTables(subject, links),
  ];
  return { elements, showChosen };
}
