// What the reader has chosen lives in the address alone, so Back, reloading and a copied link all
// show the same thing. Each choice is an index.
const chosenInAddress = () => new URLSearchParams(location.hash.slice(1));
let showChoice; // shows the cell or level, and the place, that the address names

function chosen(name, count, otherwise) {
  const index = Number(chosenInAddress().get(name) ?? NaN);
  return Number.isInteger(index) && index >= 0 && index < count ? index : otherwise;
}

// A place belongs to one picture, so any other choice forgets it.
function addressWith(changes) {
  const choices = chosenInAddress();
  choices.delete("place");
  for (const [name, index] of Object.entries(changes)) choices.set(name, index);
  return "#" + choices;
}

// A menu or a link is a step for Back. A click on a cell is not.
function choose(changes) {
  history.replaceState(null, "", addressWith(changes));
  showChoice();
}

// The attributes of a link to a place in a picture, or to another part of the details.
const leadingTo = (changes, part = ".picture") => ({
  href: addressWith(changes),
  onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a new tab or window
    event.preventDefault();
    history.pushState(null, "", addressWith(changes));
    showChoice();
    reveal(document.querySelector(part));
  },
});

// Scrolling takes the focus along, so that the focus is never left out of view.
function reveal(element, block = "nearest") {
  const before = element.getBoundingClientRect().top;
  element.scrollIntoView({ block });
  if (element.getBoundingClientRect().top !== before || document.activeElement === document.body) {
    withAttributes(element, { tabindex: -1 }).focus({ preventScroll: true });
  }
}

// Firefox doesn't scroll to a focus that is partly in view.
addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && target.scrollIntoView({ block: "nearest" }));

// Each of `menus` has a name, a label, options and the index of the one to start with. `draw` is
// given the chosen indexes by name, at once and after every change, and returns `showChoice`.
function startPage(menus, draw) {
  const selects = menus.map(({ name, options }) => html("select", {
    name, autocomplete: "off", // or the browser would restore a choice of its own
    onchange(event) {
      history.pushState(null, "", addressWith({ [name]: event.target.selectedIndex }));
      redraw();
    },
  }, options.map((option) => html("option", {}, option))));

  function redraw() {
    const indexes = menus.map(({ name, options, first }) => chosen(name, options.length, first));
    selects.forEach((select, number) => { select.selectedIndex = indexes[number]; });
    showChoice = draw(Object.fromEntries(menus.map(({ name }, number) => [name, indexes[number]])));
    showChoice();
  }

  show("menus", menus.map(({ label, options }, number) =>
    options.length > 1 && html("label", {}, label + " ", selects[number])));
  addEventListener("popstate", redraw);
  redraw();
}
