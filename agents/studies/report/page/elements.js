// Everything is built from elements and text nodes, so that a user's text is never markup.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter(Boolean));
  return element;
}
const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (id, ...children) => byId(id).replaceChildren(...children.flat(2).filter(Boolean));

const line = (points, attributes) =>
  points.length > 1 && svg("path", { d: "M" + points.join("L"), ...attributes });
const sample = (shape, words) => html("span", {}, svg("svg", { viewBox: "0 0 26 14" }, shape), words);

function table(title, [head, ...rows]) {
  const row = (tag, texts) => html("tr", {}, texts.map((text) => html(tag, {}, String(text))));
  const body = [row("th", head), rows.map((texts) => row("td", texts))];
  return html("section", {}, title && html("h2", {}, title), html("table", {}, body));
}

function choice(name, labels, chosen, onChoose) {
  const select = html("select", { onchange: () => onChoose(select.selectedIndex) },
    labels.map((label) => html("option", {}, label)));
  select.selectedIndex = chosen;
  return labels.length > 1 && html("label", {}, name + " ", select);
}

// As the terminal rounds: halves go up, and nothing is rounded to all or nothing.
function percent(rate) {
  const whole = Math.round(100 * rate + 1e-6);
  if (rate <= 0 || rate >= 1 || whole % 100) return whole + "%";
  return Math.min(Math.max(Math.round(1000 * rate + 1e-6), 1), 999) / 10 + "%";
}
