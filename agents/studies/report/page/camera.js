const ZOOM_STEP = 1.5;
const PAN_STEP = 60, LARGEST_TILE = 160, LEAST_DRAG = 4; // px of the page

// Pans and zooms the SVG element `view` within `bounds`, which are left, top, right and bottom.
// `onMove` hears the bounds that are in view, and how many px of the level one px of the page covers.
function camera(view, [left, top, right, bottom], tile, onMove) {
  let x = 0, y = 0, px = null, framed = null;
  // The rulers lie over the view's top and left, so the level may be moved out from under them.
  const covering = (width, height) => Math.max(width / (view.clientWidth - RULER.left), height / (view.clientHeight - RULER.top));

  function moveTo(newX, newY, newPx = px) {
    if (!view.clientWidth || !newPx) return;
    const farthest = covering(right - left, bottom - top);
    px = clamp(newPx, Math.min(tile / LARGEST_TILE, farthest), farthest);
    const [width, height] = [view.clientWidth * px, view.clientHeight * px];
    const within = (centre, size, low, high) =>
      size >= high - low ? (low + high) / 2 : clamp(centre, low + size / 2, high - size / 2);
    [x, y] = [within(newX, width, left - RULER.left * px, right), within(newY, height, top - RULER.top * px, bottom)];
    view.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
    onMove([x - width / 2, y - height / 2, x + width / 2, y + height / 2], px);
  }

  function frame([l, t, r, b]) {
    framed = [l, t, r, b];
    const fitting = covering(r - l, b - t);
    moveTo((l + r - RULER.left * fitting) / 2, (t + b - RULER.top * fitting) / 2, fitting);
  }

  function byHand(dx, dy, factor = 1) {
    framed = null;
    moveTo(x + dx * px, y + dy * px, px / factor);
  }

  // Moves only when the point nears an edge, so that the level keeps still during a jump.
  function follow([toX, toY]) {
    const [slackX, slackY] = [view.clientWidth * px / 4, view.clientHeight * px / 3];
    const [newX, newY] = [clamp(x, toX - slackX, toX + slackX), clamp(y, toY - slackY, toY + slackY)];
    if (newX !== x || newY !== y) moveTo(newX, newY);
  }

  const keys = {
    ArrowLeft: [-PAN_STEP, 0], ArrowRight: [PAN_STEP, 0], ArrowUp: [0, -PAN_STEP], ArrowDown: [0, PAN_STEP],
    "+": [0, 0, ZOOM_STEP], "=": [0, 0, ZOOM_STEP], "-": [0, 0, 1 / ZOOM_STEP],
  };
  view.onkeydown = (event) => {
    if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    byHand(...keys[event.key]);
  };
  let pointer = null;
  view.onpointerdown = (event) => { pointer = event; };
  view.ondragstart = () => false; // of a link
  view.onpointerup = view.onpointercancel = view.onpointerleave = () => { pointer = null; };
  view.onpointermove = (event) => {
    if (pointer?.pointerId !== event.pointerId) return;
    // Only a drag captures the pointer, or no link in the picture could be clicked.
    const moved = Math.hypot(pointer.clientX - event.clientX, pointer.clientY - event.clientY);
    if (moved < LEAST_DRAG && !view.hasPointerCapture(event.pointerId)) return;
    view.setPointerCapture(event.pointerId);
    byHand(pointer.clientX - event.clientX, pointer.clientY - event.clientY);
    pointer = event;
  };
  // A plain wheel scrolls the page. A pinch on a touchpad arrives as a wheel with Ctrl.
  view.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const factor = Math.exp(-clamp(event.deltaY, -40, 40) / 100), box = view.getBoundingClientRect();
    const [dx, dy] = [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
    byHand(dx * (1 - 1 / factor), dy * (1 - 1 / factor), factor);
  };
  const observer = new ResizeObserver(() => {
    if (!view.isConnected) observer.disconnect();
    else if (framed) frame(framed);
    else moveTo(x, y);
  });
  observer.observe(view);

  const buttons = [
    button("−", () => byHand(0, 0, 1 / ZOOM_STEP), { "aria-label": "Zoom out" }),
    button("+", () => byHand(0, 0, ZOOM_STEP), { "aria-label": "Zoom in" }),
    button("All", () => frame([left, top, right, bottom]), { "aria-label": "Show it all" }),
  ];
  return { frame, follow, buttons };
}
