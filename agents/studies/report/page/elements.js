// Everything is built from elements and text nodes, so that a user's text is never markup.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

// Children may be nested in arrays, and those that are false or missing are left out.
const present = (children) => children.flat(Infinity).filter(Boolean);
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of present(children)) element.append(child);
  return element;
}
const show = (id, ...children) => fill(byId(id), children);

function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  return element;
}
const html = (tag, attributes, ...children) =>
  fill(withAttributes(document.createElement(tag), attributes), children);
const svg = (tag, attributes, ...children) =>
  fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);

const button = (label, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, label);
const line = (points, attributes) =>
  points.length > 1 && svg("path", { d: "M" + points.join("L"), ...attributes });
const sample = (shape, words) => html("span", {}, svg("svg", { viewBox: "0 0 26 14" }, shape), words);

// A table's cells are text or elements.
function table(title, [head, ...rows], attributes = {}) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const body = [html("thead", {}, row("th", head)), html("tbody", {}, rows.map((cells) => row("td", cells)))];
  return [title && html("h2", {}, title), html("div", { class: "table" }, html("table", attributes, body))];
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// The index of the first item with the highest score, as Python's max picks it; -1 if there is none.
function indexOfMost(items, score) {
  const scores = items.map(score);
  return scores.reduce((best, each, index) => (best < 0 || each > scores[best] ? index : best), -1);
}

const withInterval = ({ success_rate: rate, interval }) => `${percent(rate)} (${interval.map(percent).join(" to ")})`;

// As the terminal rounds: halves go up, and nothing is rounded to all or nothing.
function percent(rate) {
  const whole = Math.round(100 * rate + 1e-6);
  if (rate <= 0 || rate >= 1 || whole % 100) return whole + "%";
  return clamp(Math.round(1000 * rate + 1e-6), 1, 999) / 10 + "%";
}
