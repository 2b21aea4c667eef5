// What the reader has chosen lives in the address alone, so Back, reloading and a copied link all
// show the same thing. Each choice is an index.
const chosenInAddress = () => new URLSearchParams(location.hash.slice(1));

function chosen(name, count, otherwise) {
  const index = Number(chosenInAddress().get(name) ?? NaN);
  return Number.isInteger(index) && index >= 0 && index < count ? index : otherwise;
}

// A menu's choice is a step for Back. A click on a cell is not.
function choose(name, index, isStep) {
  const choices = chosenInAddress();
  choices.set(name, index);
  history[isStep ? "pushState" : "replaceState"](null, "", "#" + choices);
}

// Each of `menus` has a name, a label, options and the index of the one to start with.
// `draw` is given the chosen indexes by name, at once and after every change.
function startMenus(menus, draw) {
  const selects = menus.map(({ name, options }) => html("select", {
    name, autocomplete: "off", // or the browser would restore a choice of its own
    onchange: (event) => { choose(name, event.target.selectedIndex, true); redraw(); },
  }, options.map((option) => html("option", {}, option))));

  function redraw() {
    const indexes = menus.map(({ name, options, first }) => chosen(name, options.length, first));
    selects.forEach((select, number) => { select.selectedIndex = indexes[number]; });
    draw(Object.fromEntries(menus.map(({ name }, number) => [name, indexes[number]])));
  }

  show("menus", menus.map(({ label, options }, number) =>
    options.length > 1 && html("label", {}, label + " ", selects[number])));
  addEventListener("popstate", redraw);
  redraw();
}
