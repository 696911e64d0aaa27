// Tells the server the graphs' sizes, and passes on Plotly's events for gestures.py to read.
const [HOLD_MILLISECONDS, DRAG_PIXELS] = [300, 6];
const [dark, touch] = ["(prefers-color-scheme: dark)", "(pointer: coarse)"].map((query) => matchMedia(query));
const sizes = {};
let [told, timer, held, press] = [null, null, null, {}];

function tellScreen() {
  for (const box of all(".graph")) if (box.clientWidth) sizes[box.dataset.graph] = [box.clientWidth, box.clientHeight];
  const screen = JSON.stringify({ sizes, dark: dark.matches, touch: touch.matches });
  if (screen !== told) setStore("screen", JSON.parse((told = screen)));
}

const resizes = new ResizeObserver(() => (clearTimeout(timer), (timer = setTimeout(tellScreen, 50))));
dark.onchange = tellScreen;
pca.watchScreen = function () {
  all(".graph").forEach((graph) => resizes.observe(graph));
  tellScreen();
};

pca.afterPainting = () => working(new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 0, true))));

// An action that the rest of a gesture may yet replace: a click that becomes a double one, or a turn that goes on.
async function hold(action) {
  held = action;
  do await pause(HOLD_MILLISECONDS);
  while (press.isDown && held === action);
  if (held === action) act(action);
}

pca.onGraph = function (...values) {
  const { layout } = values.at(-1); // the figure
  for (const { prop_id, value } of dash_clientside.callback_context.triggered) {
    const [target, kind] = prop_id.split(".");
    const { points, ...event } = { ...value, row: value?.points?.[0]?.customdata };
    const ranges = [layout.xaxis?.range, layout.yaxis?.range].flat();
    const gesture = { target, event, ranges, units: layout.meta?.units, adding: press.shiftKey };
    const isClick = kind === "clickData" && !press.hasMoved && !press.isSecond;
    const isDrag = /lassoPoints|range|camera\./.test(Object.keys(event)) || (event["scene.camera"] && press.hasMoved);
    const isOverImage = kind === "hoverData" && points?.length === 0;
    if (isOverImage || (kind === "hoverData" && byId("tip").firstChild)) setStore("pointer", isOverImage && gesture);
    if ((isClick && layout.meta.zoomed) || ((isClick || isDrag) && layout.scene)) working(hold(gesture));
    else if (isClick || isDrag) act(gesture);
    if (event["xaxis.autorange"]) dash_clientside.set_props(target, { relayoutData: null }); // or a second is not seen
  }
};

listen("pointerdown", ({ x, y, shiftKey }) => (press = { x, y, shiftKey, isDown: true }));
listen("pointerup", () => (press.isDown = false));
listen("pointercancel wheel", () => (press = { hasMoved: true })); // a finger that scrolls, or a wheel that zooms
listen("pointermove", ({ x, y }) => {
  press.hasMoved ||= press.isDown && Math.hypot(x - press.x, y - press.y) > DRAG_PIXELS;
  if (byId("tip")) byId("tip").style.translate = `min(${x + 14}px, 100vw - 100% - 8px) ${y + 10}px`;
});
listen("popstate", () => setStore("pointer", false));
listen("mousedown", ({ target, detail }) => {
  const plot = target.closest(".js-plotly-plot");
  press.isSecond = detail === 2;
  // Or dcc.Graph would copy the outline into its figure and draw that, just before the server's figure comes.
  plot?.once("plotly_selected", () => delete plot.layout.selections);
  if (press.isSecond && plot?.layout.meta?.zoomed) act((held = { target: `${plot.parentNode.id}_zoom` }));
});
listen("click", ({ target }) => {
  // A second tap on the lit tool puts it down, so that a drag scrolls the page again.
  const plot = target.closest(".modebar-btn.active")?.closest(".js-plotly-plot");
  if (plot && touch.matches) setTimeout(() => Plotly.relayout(plot, { dragmode: false }));
});
