// Tells the server the graphs' sizes, and where the pointer went. What that means is worked out in Python.
const HOLD_MILLISECONDS = 300;
let pointer = {};
let held = null;

const [dark, touch] = ["(prefers-color-scheme: dark)", "(pointer: coarse)"].map((query) => matchMedia(query));
const sizes = {};
let told, timer;

function tellScreen() {
  for (const { dataset, clientWidth, clientHeight } of document.querySelectorAll(".graph"))
    if (clientWidth) sizes[dataset.graph] = [clientWidth, clientHeight];
  const screen = JSON.stringify({ sizes, dark: dark.matches, touch: touch.matches });
  if (screen !== told) setStore("screen", JSON.parse((told = screen)));
}

const resizes = new ResizeObserver(() => (clearTimeout(timer), (timer = setTimeout(tellScreen, 50))));
dark.onchange = tellScreen;
pca.watchScreen = function () {
  document.querySelectorAll(".graph").forEach((graph) => resizes.observe(graph));
  tellScreen();
};

// The figures reach the screen first, and the words and controls after them.
pca.afterPainting = async function (due) {
  const signals = dash_clientside.callback_context.outputs_list;
  await working(new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
  return signals.map(({ id }) => id === due.replace("due", "drawn") || dash_clientside.no_update);
};

// An action that the rest of a gesture may yet replace: a click that becomes a double one, or a turn that goes on.
async function hold(action) {
  held = action;
  do await pause(HOLD_MILLISECONDS);
  while (pointer.buttons && held === action);
  if (held === action) act(action);
}

pca.onGraph = function (...values) {
  const { layout } = values.at(-1); // the figure
  for (const { prop_id, value } of dash_clientside.callback_context.triggered) {
    const [target, kind] = prop_id.split(".");
    const { points, ...event } = { ...value, row: value?.points?.[0]?.customdata };
    const ranges = [layout.xaxis?.range, layout.yaxis?.range].flat();
    const gesture = { target, event, ranges, units: layout.meta?.units, adding: pointer.shiftKey };
    if (kind === "hoverData") layout.hoveranywhere && setStore("pointer", points?.length === 0 && gesture);
    else if (!/xvals|row|lasso|range|camera/.test(JSON.stringify(event))) continue;
    else if (layout.scene || (layout.meta.zoomed && kind === "clickData")) working(hold(gesture));
    else act(gesture);
    if (event["xaxis.autorange"]) dash_clientside.set_props(target, { relayoutData: null }); // or a second would pass unseen
  }
};

for (const type of ["pointerdown", "pointerup", "pointermove"]) addEventListener(type, (event) => (pointer = event), true);
addEventListener("pointermove", ({ x, y }) => {
  if (byId("tip")) byId("tip").style.translate = `min(${x + 14}px, 100vw - 100% - 8px) ${y + 10}px`;
});
addEventListener("mousedown", ({ target, detail }) => {
  const plot = target.closest(".js-plotly-plot");
  if (detail === 2 && plot?.layout.meta?.zoomed) (held = null), act({ target: `${plot.parentNode.id}_zoom` });
}, true);
addEventListener("click", ({ target }) => {
  // On a touch screen, a second tap on the lit tool puts it down, so that a drag scrolls the page again.
  const [tool, plot] = [target.closest(".modebar-btn.active"), target.closest(".js-plotly-plot")];
  if (tool && pointer.pointerType === "touch") setTimeout(() => Plotly.relayout(plot, { dragmode: false }));
}, true);
