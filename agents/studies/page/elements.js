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

function percent(rate) {
  const isNearAnEnd = rate > 0 && rate < 1 && (rate < 0.005 || rate >= 0.995);
  return (100 * rate).toFixed(isNearAnEnd ? 1 : 0) + "%";
}
