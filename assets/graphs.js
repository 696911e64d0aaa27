// Draws the server's figures, and tells it where the pointer went. What that means is worked out in Python.
window.pca = window.pca || {};
(function (pca) {
  "use strict";
  const touch = matchMedia("(pointer: coarse)").matches;
  const DRAG_PIXELS = 8; // as Plotly has it
  const plots = {}; // by the id of the graph
  let dragmode = touch ? false : "lasso"; // on a phone, a drag must scroll the page
  let measured = "";
  pca.zooms = {};

  pca.sizes = function () {
    const visible = [...document.querySelectorAll(".graph")].filter((graph) => graph.clientWidth);
    const sizes = Object.fromEntries(visible.map((graph) => [graph.id, [graph.clientWidth, graph.clientHeight]]));
    measured = JSON.stringify(sizes);
    return sizes;
  };

  pca.watchGraphs = function () {
    let timer;
    const observer = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(() => measured !== (pca.sizes(), measured) && pca.refresh(), 60);
    });
    document.querySelectorAll(".graph").forEach((graph) => observer.observe(graph));
  };

  function config(id, layout) {
    const reset = { name: "home", title: "Reset the zoom", icon: Plotly.Icons.home, click: () => resetZoom(id) };
    const tools = layout.scene ? ["resetCameraDefault3d"] : layout.meta?.panels ? ["lasso2d", "select2d"] : ["lasso2d", "select2d", "zoom2d", "pan2d", reset];
    const hasTools = Boolean(layout.meta?.rows);
    return { showSendToCloud: false, displaylogo: false, showTips: false, doubleClick: false, scrollZoom: "gl3d", showAxisDragHandles: false, displayModeBar: hasTools && (touch || "hover"), modeBarButtons: [tools] };
  }

  pca.draw = async function (id, { figure, plane }) {
    const isNew = !plots[id];
    const plot = (plots[id] ??= document.getElementById(id).appendChild(document.createElement("div")));
    const { data, layout } = figure;
    if (pca.zooms[id]?.plane !== plane) delete pca.zooms[id];
    if (layout.dragmode === "lasso") layout.dragmode = layout.meta.panels && dragmode !== "select" ? "lasso" : dragmode;
    plot.plane = plane;
    // A new config makes Plotly start from scratch.
    const kind = [Boolean(layout.scene), layout.meta?.panels, layout.meta?.rows].join();
    await Plotly.react(plot, data, layout, plot.kind === kind ? undefined : config(id, layout));
    plot.kind = kind;
    if (isNew) listen(id, plot);
    plot.dispatchEvent(new Event("drawn", { bubbles: true }));
  };

  function resetZoom(id) {
    if (delete pca.zooms[id]) pca.refresh();
  }

  // The position of the pointer in the data's own units: in the panel that it is over, or in a given one.
  pca.locate = function (plot, { clientX, clientY }, given) {
    const box = plot.getBoundingClientRect();
    const scale = box.width / plot.offsetWidth;
    for (const { xaxis, yaxis } of Object.values(plot._fullLayout._plots ?? {})) {
      const x = (clientX - box.left) / scale - xaxis._offset;
      const y = (clientY - box.top) / scale - yaxis._offset;
      const [insideX, insideY] = [Math.min(Math.max(x, 0), xaxis._length), Math.min(Math.max(y, 0), yaxis._length)];
      const panel = (Number(xaxis._id.slice(1)) || 1) - 1;
      if (given === undefined ? x !== insideX || y !== insideY : panel !== given) continue;
      return { at: [xaxis.p2c(insideX), yaxis.p2c(insideY)], units: [xaxis, yaxis].map((axis) => Math.abs(1 / axis._m)), panel };
    }
    return null;
  };

  // A click, a lasso or a box. Plotly draws the outline, but would report it only after redrawing the plot.
  function gesture(id, plot, path) {
    const [down, up] = [path[0], path.at(-1)];
    const place = pca.locate(plot, down);
    if (!place) return;
    const { shiftKey: adding, timeStamp } = down;
    if (path.every((step) => Math.max(Math.abs(step.clientX - down.clientX), Math.abs(step.clientY - down.clientY)) < DRAG_PIXELS)) {
      const isDouble = timeStamp - (plot.clicked ?? -Infinity) < 350;
      plot.clicked = timeStamp;
      return isDouble && pca.zooms[id] ? resetZoom(id) : pca.send({ target: id, ...place, adding });
    }
    const mode = plot._fullLayout.dragmode;
    if (mode !== "lasso" && mode !== "select") return;
    const corners = [down, { clientX: up.clientX, clientY: down.clientY }, up, { clientX: down.clientX, clientY: up.clientY }];
    const outline = (mode === "lasso" ? path : corners).map((step) => pca.locate(plot, step, place.panel).at);
    pca.forget(id); // Plotly has drawn its own idea of the selection
    pca.send({ target: id, outline, panel: place.panel, adding });
  }

  function listen(id, plot) {
    plot.on("plotly_relayout", (change) => {
      if (change.dragmode && !plot.layout.scene && change.dragmode !== dragmode) {
        dragmode = change.dragmode;
        for (const other of Object.values(plots)) if (other !== plot && other.layout.meta?.rows && !other.layout.scene) Plotly.relayout(other, { dragmode });
      }
      if (!Object.keys(change).some((name) => /^[xy]axis\.range/.test(name)) || !plot.layout.meta?.rows) return;
      pca.zooms[id] = { plane: plot.plane, window: [...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range] };
      pca.refresh();
    });
    plot.addEventListener("pointerdown", (down) => {
      if (down.button || down.target.closest(".modebar") || !("clicks" in plot.parentNode.dataset)) return;
      const path = [down];
      const ended = new AbortController();
      const during = (type, listener) => addEventListener(type, listener, { signal: ended.signal });
      during("pointermove", (move) => path.push(move));
      during("pointercancel", () => ended.abort());
      during("pointerup", (up) => (ended.abort(), gesture(id, plot, [...path, up])));
    });
    identifyOnHover(id, plot);
  }

  // A density image has no points for Plotly to describe, so the server is asked.
  function identifyOnHover(id, plot) {
    const tip = pca.element("div", "tip", "");
    let timer;
    let asked = 0;
    const hide = () => (clearTimeout(timer), asked++, tip.remove());
    plot.addEventListener("pointerleave", hide);
    plot.addEventListener("pointerdown", hide);
    plot.addEventListener("pointermove", (move) => {
      hide();
      const place = plot.layout.meta?.density && !move.buttons && pca.locate(plot, move);
      if (!place) return;
      const question = asked;
      timer = setTimeout(async () => {
        const { lines } = await pca.post("identify", { events: [{ target: id, ...place }] }).catch(() => ({}));
        if (question !== asked || !lines?.length || plot.querySelector(".hovertext")) return;
        tip.replaceChildren(...lines.map((line) => pca.element("div", "", line)));
        document.body.append(tip);
        tip.style.left = `${Math.min(move.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
        tip.style.top = `${move.clientY + 10}px`;
      }, 40);
    });
  }
})(window.pca);
