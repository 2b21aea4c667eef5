// What a picture can turn to: each jump, in the route's order, and then the other places of note.
const NO_ATTEMPTS = { deaths: [], stalls: [], films: [] };
const UNPLAYED = { share: null, causes: {}, spots: [], films: [] }; // a place to which no attempt is charged
const NO_JUMP = -1, TIMEOUT_CAUSES = ["trapped", "out_of_time"];

const attemptsAt = (cell, ms) => cell.attempts[ms] ?? NO_ATTEMPTS;
const rateAt = (cell, ms) =>
  cell.state === "measured" ? cell.rates.find((rate) => rate.timing_error_ms === ms) : null;
const footOf = ([x, y, width, height]) => [x + width / 2, y + height];
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

// Each has a `kind`, a `name`, a point `at`, the `share` of attempts that end there with their
// `causes`, and the `spots` and `films` of those attempts.
function placesOf(cell, ms) {
  const { deaths, stalls, films } = attemptsAt(cell, ms), rate = rateAt(cell, ms);
  const diedAt = (index) => ({
    spots: deaths.filter((spot) => spot[3] === index),
    films: films.filter(({ jump, outcome }) => jump === index && ["fell", "hazard"].includes(outcome)),
  });
  const jumps = cell.jumps.map((jump, index) => ({
    kind: "jump", name: jump.name, jump, at: [jump.x, jump.y], ...diedAt(index),
    share: jump.deaths_by_error[ms] ?? null, causes: jump.causes_by_error[ms] ?? {},
    traps: jump.traps_by_error[ms] ?? 0, // these attempts count among the timeouts
  }));
  const episodesOf = (share) => Math.round(share * rate.episodes);
  const causes = Object.entries(cell.causes_by_error[ms] ?? {}), isTimeout = ([cause]) => TIMEOUT_CAUSES.includes(cause);
  const withoutJumps = ([cause, share]) =>
    [cause, episodesOf(share - sum(jumps.map((jump) => jump.causes[cause] ?? 0))) / rate.episodes];
  const isTrapped = causes.find(isTimeout)?.[0] === "trapped"; // the commonest comes first
  const others = !rate ? [] : [
    {
      kind: "elsewhere", name: "deaths at no jump", ...diedAt(NO_JUMP),
      share: (rate.outcomes.fell + rate.outcomes.hazard - episodesOf(sum(jumps.map(({ share }) => share)))) / rate.episodes,
      causes: Object.fromEntries(causes.filter((each) => !isTimeout(each)).map(withoutJumps)),
    },
    {
      kind: "timeout", name: isTrapped ? "timeouts while trapped" : "timeouts",
      spots: stalls, films: films.filter(({ outcome }) => outcome === "timeout"),
      share: rate.outcomes.timeout / rate.episodes, causes: Object.fromEntries(causes.filter(isTimeout)),
    },
  ];
  // These may be scattered, so the picture turns to the one that was filmed.
  const located = (place) => ({ ...place, at: place.films[0]?.feet.at(-1) ?? place.spots[0]?.slice(0, 2) });
  const dangers = cell.first_try_places.map(({ x, y, place, cause, deaths: lives }) =>
    ({ kind: "danger", name: `${cause} at ${place}`, at: [x, y], lives, ...UNPLAYED }));
  const doubts = (cell.doubts ?? []).filter(({ place }) => place).map((doubt) =>
    ({ kind: "doubt", name: `doubt at ${doubt.place}`, at: footOf(doubt.rects[0]), doubt, ...UNPLAYED }));
  return [...jumps, ...others.map(located).filter(({ share, at }) => share > 0 && at), ...dangers, ...doubts];
}

// The index of the place that ends the most attempts, or else of the tightest jump; -1 if neither.
function worstPlace(places) {
  const deadliest = indexOfMost(places, ({ share }) => share ?? 0), jumps = places.filter(({ jump }) => jump);
  return places[deadliest]?.share ? deadliest : indexOfMost(jumps, ({ jump }) => -(jump.window_frames ?? Infinity));
}

// What `linked` takes: a cell's places, and the `choice` that leads to its picture.
const ownerOf = (cell, ms, choice) => ({ places: placesOf(cell, ms), choice });

// The text, with a link wherever it names a place. The first owner that has the name gets the link.
function linked(text, owners) {
  const named = owners.flatMap(({ places, choice }) =>
    places.flatMap(({ name }, place) => (text.includes(name) ? [{ name, changes: { ...choice, place } }] : [])));
  if (!named.length) return text;
  const longestFirst = named.map(({ name }) => name).sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`(${longestFirst.map((name) => name.replace(/[()]/g, "\\$&")).join("|")})(?!\\d)`);
  return text.split(pattern).map((part, index) =>
    (index % 2 ? html("a", leadingTo(named.find(({ name }) => name === part).changes), part) : part));
}
