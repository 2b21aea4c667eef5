const RULER = { top: 16, left: 30, across: 56, down: 26 }; // px of the page: breadths, and least spacings

// The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

// The editor's numbers from `low` to `high` px of the level, each with its place.
function rulerTicks({ origin, size }, low, high, spacing) {
  const step = roundStep(spacing / size), first = Math.ceil((low - origin) / size / step);
  const count = Math.floor((high - origin) / size / step) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step).map((value) => [String(value), origin + value * size]);
}

// Along the top and the left of the view, in the editor's columns and rows, or its pixels.
function rulers([across, down], [left, top, right, bottom], px) {
  const [x, y] = [left + RULER.left * px, top + RULER.top * px];
  return [
    svg("path", { d: `M${left},${top}H${right}V${y}H${x}V${bottom}H${left}z` }),
    rulerTicks(across, x + 8 * px, right, RULER.across * px).map(([label, at]) => svg("text", { class: "across", x: at, y: y - 4 * px }, label)),
    rulerTicks(down, y + 4 * px, bottom, RULER.down * px).map(([label, at]) => svg("text", { class: "down", x: (left + x) / 2, y: at + 4 * px }, label)),
  ];
}
