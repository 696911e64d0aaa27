// The first lesson's line, drawn over the figures so that it can follow the pointer at frame rate.
// The variance at each angle comes from the server; this only looks it up.
const [SWING, DAMPING, SECONDS] = [8, 2.2, 2.4];
const wrapped = (angle) => ((angle % 180) + 180) % 180;
const captured = (angle) => line.captured[Math.round((wrapped(angle) / 180) * (line.captured.length - 1))];
const restLine = (angle) => act({ target: "dial", value: Math.round(wrapped(angle) * 10) / 10 });
let line = null;

pca.showLine = function (next) {
  line = byId("line") && next; // the page may have been left
  if (!line?.points) return all(".overlay").forEach((overlay) => overlay.replaceChildren());
  const [cos, sin] = [Math.cos, Math.sin].map((part) => part((line.angle * Math.PI) / 180));
  const feet = line.points.map(([x, y]) => [cos, sin].map((part) => part * (x * cos + y * sin)));
  const now = [wrapped(line.angle), captured(line.angle)];
  const axis = [[-50, 50].map((far) => [far * cos, far * sin])];
  const main = { springs: feet.map((foot, row) => [foot, line.points[row]]), axis, feet: feet.map((foot) => [foot, foot]) };
  const side = { lost: [[now, [now[0], 1]]], axis: [[now, [now[0], 0]]], knob: [[now, now]] };
  [main, side].forEach((shapes, place) => {
    const paths = Object.entries(shapes).map(([name, strokes]) => `<path class="${name}" d="M${strokes.map((ends) => ends.join("L")).join("M")}"/>`);
    all(".overlay")[place].innerHTML = `<svg viewBox="${line.boxes[place]}" preserveAspectRatio="none">${paths.join("")}</svg>`;
  });
  for (const [name, share] of Object.entries({ captured: now[1], error: 1 - now[1], total: 1 }))
    byId(`line-${name}`).textContent = (share * line.total).toLocaleString("en", { maximumSignificantDigits: 4 });
};

// The line swings about the best angle, less and less, until it rests or something else moves it.
async function letGo() {
  const [away, started] = [wrapped(line.angle - line.best + 90) - 90, performance.now()];
  for (let seconds = 0, moved = line; line && line === moved; seconds = (performance.now() - started) / 1000) {
    if (seconds > SECONDS || matchMedia("(prefers-reduced-motion)").matches) return restLine(line.best);
    pca.showLine((moved = { ...line, angle: line.best + away * Math.exp(-DAMPING * seconds) * Math.cos(SWING * seconds) }));
    await new Promise(requestAnimationFrame);
  }
}

listen("pointerdown pointermove pointerup", ({ type, target, pointerId, x, y }) => {
  const overlay = target.closest(".overlay");
  if (type === "pointerdown") overlay?.setPointerCapture(pointerId);
  if (!overlay?.hasPointerCapture(pointerId)) return;
  const isCurve = overlay === all(".overlay")[1];
  const [box, [left, top, width, height]] = [overlay.firstChild.getBoundingClientRect(), line.boxes[Number(isCurve)]];
  const [across, up] = [left + ((x - box.x) / box.width) * width, -top - ((y - box.y) / box.height) * height];
  pca.showLine({ ...line, angle: isCurve ? Math.min(Math.max(across, 0), 179.9) : (Math.atan2(up, across) * 180) / Math.PI });
  if (type === "pointerup") restLine(line.angle);
});

listen("click", ({ target, detail }) => {
  if (target.id === "let-go") letGo();
  // A control that was used with the mouse gives the keys back to the lessons.
  if (detail) setTimeout(() => document.activeElement.closest("#learn-page :not(.dash-dropdown, [type=number], pre)")?.blur());
});

listen("keydown", (event) => {
  const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key]; // a presenter's remote sends the Page keys
  const inControl = event.key.startsWith("Arrow") && event.target.closest("input:not([type=checkbox]), [role=slider], [role=listbox], pre");
  if (!step || byId("frame").dataset.page !== "learn" || inControl || event.altKey || event.metaKey) return;
  event.stopPropagation();
  act({ target: "step", value: step });
});
