const ENDINGS = { goal: "a win", fell: "a fall", hazard: "a death", timeout: "a timeout" };
const SPEEDS = { "full speed": 1, "½ speed": 0.5, "¼ speed": 0.25 };
const LEAD_SECONDS = { jump: 0.5, danger: 1, doubt: 1, elsewhere: 1.5, timeout: 3 }; // by the kind of place
const SAME_PASS_TILES = 1; // passes of a point whose distances differ by less are equally near
let speedName = "full speed"; // it lasts from picture to picture

const distance = ([ax, ay], [bx, by]) => Math.hypot(bx - ax, by - ay);

// For each point, the index at which a path passes it. They are passed in order, so a path that
// comes by twice is matched at the right time. This is dynamic time warping.
function passesOf(path, points) {
  let least = path.map(() => 0); // the summed distance so far, with the last pass at or before each index
  const choices = points.map((point) => {
    const sums = path.map((each, index) => least[index] + distance(each, point));
    let best = 0;
    const bests = sums.map((each, index) => (best = each < sums[best] ? index : best));
    least = bests.map((index) => sums[index]);
    return bests;
  });
  let index = path.length - 1;
  return choices.reverse().map((bests) => (index = bests[index])).reverse();
}

// The index at which a path last comes nearest to a point.
function lastPass(path, point, tile) {
  const apart = path.map((each) => distance(each, point));
  const near = apart[indexOfMost(apart, (each) => -each)] + SAME_PASS_TILES * tile;
  let index = apart.findLastIndex((each) => each <= near);
  while (apart[index - 1] < apart[index]) index--;
  return index;
}

// The picture at which a film starts: just before a place.
function cueOf(film, place, cell, tile) {
  if (!place) return 0;
  const takeOffs = cell.jumps.map(({ x, y }) => [x, y]);
  const pass = film.outcome === "goal" && place.jump
    ? passesOf(film.feet, takeOffs)[cell.jumps.indexOf(place.jump)] : lastPass(film.feet, place.at, tile);
  return Math.max(pass - Math.round(LEAD_SECONDS[place.kind] * film.rate), 0);
}

// The indexes of the boxes that are gone in one of a film's pictures.
function goneIn(film, picture) {
  const gone = new Set();
  for (const [from, box] of film.toggles) if (from <= picture && !gone.delete(box)) gone.add(box);
  return gone;
}

// The controls for some films, each with its `cue`. `draw(film, at)` shows a moment, counted in
// pictures, and `follow` is called when the reader, and not the page, has moved the time.
function filmPlayer(films, draw, follow) {
  let film, request = null;
  const last = () => film.feet.length - 1;
  const options = (names) => names.map((name) => html("option", {}, name));
  const time = html("input", {
    type: "range", min: 0, step: "any", autocomplete: "off", "aria-label": "Time in the attempt",
    oninput: () => { stop(); go(Number(time.value)); },
  });
  const menu = html("select", {
    class: "films", autocomplete: "off", "aria-label": "The attempt to watch",
    onchange: () => { load(menu.selectedIndex); play(); },
  }, options(films.map(({ outcome }) => ENDINGS[outcome])));
  const speed = html("select", {
    class: "speed", autocomplete: "off", "aria-label": "Speed", onchange: () => { speedName = speed.value; },
  }, options(Object.keys(SPEEDS)));
  const playButton = button("Play", () => (request === null ? play() : stop()), { class: "play" });

  function go(at) {
    time.value = at;
    follow(draw(film, at));
  }

  function stop() {
    cancelAnimationFrame(request);
    request = null;
    playButton.textContent = "Play";
  }

  function play() {
    let at = Number(time.value) >= last() ? film.cue : Number(time.value), before = null;
    playButton.textContent = "Pause";
    request = requestAnimationFrame(function step(now) {
      if (!time.isConnected) return;
      at = Math.min(at + (now - (before ?? now)) / 1000 * film.rate * SPEEDS[speedName], last());
      before = now;
      go(at);
      if (at < last()) request = requestAnimationFrame(step);
      else stop();
    });
  }

  function load(index) {
    stop();
    film = films[index];
    time.max = last();
    time.value = film.cue;
    draw(film, film.cue);
  }

  speed.value = speedName;
  load(0);
  return [playButton, menu, speed, time];
}
