// The first lesson's line, drawn over the figures so that it can follow the pointer at frame rate.
// The variance at each angle comes from the server; this only looks it up.
const [SWING, DAMPING] = [8, 2.2]; // a second
const overlays = () => [...document.querySelectorAll(".overlay")];
const wrapped = (angle) => ((angle % 180) + 180) % 180;
const captured = (angle) => line.captured[Math.round((wrapped(angle) / 180) * (line.captured.length - 1))];
let line = null;

pca.showLine = function (sent) {
  line = sent && { ...sent };
  if (line) drawLine();
  else overlays().forEach((overlay) => overlay.replaceChildren());
};

function drawLine() {
  const [cos, sin] = [Math.cos, Math.sin].map((part) => part((line.angle * Math.PI) / 180));
  const feet = line.points.map(([x, y]) => [cos, sin].map((part) => part * (x * cos + y * sin)));
  const now = [wrapped(line.angle), captured(line.angle)];
  const main = { springs: line.points.map((point, row) => [point, feet[row]]), axis: [[[-50 * cos, -50 * sin], [50 * cos, 50 * sin]]], feet: feet.map((foot) => [foot, foot]) };
  const side = { lost: [[now, [now[0], 1]]], axis: [[now, [now[0], 0]]], knob: [[now, now]] };
  [main, side].forEach((shapes, place) => {
    const paths = Object.entries(shapes).map(([name, strokes]) => `<path class="${name}" d="M${strokes.map((ends) => ends.join("L")).join("M")}"/>`);
    overlays()[place].innerHTML = `<svg viewBox="${line.boxes[place]}" preserveAspectRatio="none">${paths.join("")}</svg>`;
  });
  for (const [name, share] of Object.entries({ captured: now[1], error: 1 - now[1], total: 1 }))
    byId(`line-${name}`).textContent = (share * line.total).toLocaleString("en", { maximumSignificantDigits: 4 });
}

// The line swings about the best angle, less and less.
async function letGo() {
  const [moving, away, started] = [(line = { ...line }), wrapped(line.angle - line.best + 90) - 90, performance.now()];
  for (let left = matchMedia("(prefers-reduced-motion)").matches ? 0 : 1; left > 0.005 && line === moving; ) {
    const seconds = (performance.now() - started) / 1000;
    left = Math.exp(-DAMPING * seconds);
    line.angle = line.best + away * left * Math.cos(SWING * seconds);
    drawLine();
    await new Promise(requestAnimationFrame);
  }
  if (line === moving) act({ target: "dial", value: Math.round(line.best * 10) / 10 });
}

listen("pointerdown", (down) => {
  const place = overlays().indexOf(down.target.closest(".overlay"));
  if (place < 0) return;
  const [overlay, box, [left, top, width, height]] = [overlays()[place], overlays()[place].firstChild.getBoundingClientRect(), line.boxes[place]];
  overlay.setPointerCapture(down.pointerId);
  overlay.onlostpointercapture = () => {
    overlay.onpointermove = null;
    act({ target: "dial", value: Math.round(wrapped(line.angle) * 10) / 10 });
  };
  (overlay.onpointermove = (move) => {
    const [x, y] = [left + ((move.x - box.x) / box.width) * width, -top - ((move.y - box.y) / box.height) * height];
    line = { ...line, angle: place ? Math.min(Math.max(x, 0), 179.9) : (Math.atan2(y, x) * 180) / Math.PI };
    drawLine();
  })(down);
});

listen("click", ({ target, detail }) => {
  if (target.id === "let-go") letGo();
  // A control that was used with the mouse gives the keys back to the lessons.
  if (detail && target.closest("#learn-page") && !target.matches("[type=number], pre")) setTimeout(() => document.activeElement.closest("#learn-page :not(.dash-dropdown)")?.blur());
});

listen("keydown", (event) => {
  const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key]; // a presenter's remote sends the Page keys
  const inControl = event.key.startsWith("Arrow") && event.target.closest("input:not([type=checkbox]), [role=slider], [role=listbox], pre");
  if (!step || openPage() !== "learn" || inControl || event.altKey || event.metaKey) return;
  event.stopPropagation(), event.preventDefault();
  act({ target: "step", value: step });
});
