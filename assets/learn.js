// The first lesson's line, drawn over the figure so that it can follow the pointer at frame rate.
// The variance at each angle comes from the server; this only looks it up.
window.pca = window.pca || {};
(function (pca) {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const STIFFNESS = 40;
  const DAMPING = 4;
  let line = null; // what the server sent, with the angle as it is now
  let frame = 0;

  function overlay(graph, shapes) {
    const plot = byId(graph).firstChild;
    let svg = plot?.querySelector(".overlay");
    if (!shapes) return svg?.remove();
    if (!plot?._fullLayout?.xaxis) return;
    const { xaxis, yaxis } = plot._fullLayout;
    const make = (tag, name, parent) => {
      const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
      element.setAttribute("class", name);
      return element;
    };
    svg ??= make("svg", "overlay", plot);
    svg.style.cssText = `left:${xaxis._offset}px;top:${yaxis._offset}px;width:${xaxis._length}px;height:${yaxis._length}px`;
    const pixel = ([x, y]) => `${xaxis.c2p(x)} ${yaxis.c2p(y)}`;
    for (const [name, strokes] of Object.entries(shapes)) {
      const path = svg.querySelector(`.${name}`) ?? make("path", name, svg);
      path.setAttribute("d", strokes.map(([from, to]) => `M${pixel(from)}L${pixel(to ?? from)}`).join(""));
    }
  }

  const wrapped = (angle) => ((angle % 180) + 180) % 180;
  const captured = (angle) => line.captured[Math.round((wrapped(angle) / 180) * (line.captured.length - 1))];

  function draw() {
    const [cos, sin] = [Math.cos((line.angle * Math.PI) / 180), Math.sin((line.angle * Math.PI) / 180)];
    const along = (distance) => [distance * cos, distance * sin];
    const feet = line.points.map(([x, y]) => along(x * cos + y * sin));
    const far = 50 * Math.sqrt(line.total);
    overlay("lesson-main", {
      springs: line.points.map((point, row) => [point, feet[row]]),
      axis: [[along(-far), along(far)]],
      feet: feet.map((foot) => [foot]),
    });
    const now = [wrapped(line.angle), captured(line.angle)];
    overlay("lesson-side", { lost: [[now, [now[0], line.total]]], axis: [[now, [now[0], 0]]], knob: [[now]] });
    const numbers = { captured: now[1], error: line.total - now[1], total: line.total };
    for (const [name, value] of Object.entries(numbers)) byId(`line-${name}`).textContent = Number(value.toPrecision(4)).toLocaleString("en", { maximumSignificantDigits: 4 });
  }

  function rest() {
    cancelAnimationFrame(frame);
    frame = 0;
    pca.send({ target: "dial", value: Math.round(wrapped(line.angle) * 10) / 10 });
  }

  // The springs' torque is the slope of the captured variance.
  function letGo() {
    const swing = Math.max(...line.captured) - Math.min(...line.captured);
    const started = performance.now();
    let [speed, before] = [5, started];
    const step = (now) => {
      const seconds = Math.min(Math.max(now - before, 0) / 1000, 0.04);
      const slope = (captured(line.angle + 2) - captured(line.angle - 2)) / (swing || 1);
      speed += (STIFFNESS * 820 * slope - DAMPING * speed) * seconds;
      line.angle += speed * seconds;
      before = now;
      const off = Math.abs(wrapped(line.angle - line.best + 90) - 90);
      const isStill = (off < 0.3 && Math.abs(speed) < 3) || now - started > 5000 || matchMedia("(prefers-reduced-motion)").matches;
      if (isStill) line.angle = line.best;
      draw();
      if (isStill) rest();
      else frame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(step);
  }

  document.addEventListener("drawn", ({ target }) => {
    if (!target.parentNode.id.startsWith("lesson-")) return;
    const sent = byId("lesson-main").firstChild.layout.meta?.line;
    if (!sent) cancelAnimationFrame(frame), (frame = 0);
    if (!frame) line = sent && { ...sent };
    if (line) draw();
    else overlay("lesson-main"), overlay("lesson-side");
  });

  document.addEventListener("pointerdown", (down) => {
    const plot = line && down.target.closest("#lesson-main > div, #lesson-side > div");
    if (!plot) return;
    const ended = new AbortController();
    const follow = (event) => {
      const [x, y] = pca.locate(plot, event)?.at ?? [];
      if (x === undefined) return;
      line.angle = plot.parentNode.id === "lesson-side" ? Math.min(Math.max(x, 0), 179.9) : (Math.atan2(y, x) * 180) / Math.PI;
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(draw);
    };
    follow(down);
    addEventListener("pointermove", follow, { signal: ended.signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (ended.abort(), draw(), rest()), { signal: ended.signal });
  });

  document.addEventListener("click", ({ target }) => target.id === "let-go" && letGo());

  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key]; // a presenter's remote sends the Page keys
    const inControl = event.target.closest?.("input:not([type=checkbox]), [role=slider], [role=listbox], pre");
    if (step && document.body.dataset.page === "learn" && !inControl && !event.altKey && !event.metaKey) pca.send({ target: "step", value: step });
  });
})(window.pca);
