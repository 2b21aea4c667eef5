const ENDINGS = { goal: "a win", fell: "a fall", hazard: "a death by a hazard", timeout: "running out of time" };
const filmName = ({ outcome, jump }) => ENDINGS[outcome] + (jump < 0 ? "" : ` at jump ${jump + 1}`);

// The controls for some recorded attempts. `draw(film, at)` shows a moment, counted in pictures,
// and `follow` is called when the reader, and not the page, has moved the time.
function filmPlayer(films, draw, follow) {
  let film, request = null, isAtRest = true;
  const last = () => film.feet.length - 1;
  const time = html("input", {
    type: "range", min: 0, step: "any", autocomplete: "off", "aria-label": "Time in the attempt",
    oninput: () => { stop(); go(Number(time.value)); },
  });
  const menu = html("select", {
    class: "films", autocomplete: "off", "aria-label": "The attempt to watch",
    onchange: () => { load(menu.selectedIndex, 0); play(); },
  }, films.map((each) => html("option", {}, filmName(each))));
  const playButton = button("Play", () => (request === null ? play() : stop()), { class: "play" });

  function go(at) {
    isAtRest = false;
    time.value = at;
    follow(draw(film, at));
  }

  function stop() {
    cancelAnimationFrame(request);
    request = null;
    playButton.textContent = "Play";
  }

  function play() {
    const from = isAtRest || Number(time.value) >= last() ? 0 : Number(time.value), began = performance.now();
    playButton.textContent = "Pause";
    (function step() {
      const at = Math.min(from + (performance.now() - began) / 1000 * film.rate, last());
      go(at);
      if (at < last() && time.isConnected) request = requestAnimationFrame(step);
      else stop();
    })();
  }

  function load(index, at) {
    stop();
    film = films[index];
    menu.selectedIndex = index;
    time.max = last();
    time.value = at;
    isAtRest = true;
    draw(film, at);
  }

  return { load, controls: [playButton, menu, time] };
}
