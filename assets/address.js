// The address is the page's whole state. The server works out each new one; this keeps the browser's
// history in step, and puts the parts that changed on the page.
window.pca = window.pca || {};
(function (pca) {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const MOST_FAILURES = 8;
  const shown = {}; // the fingerprint of each part on show
  const values = {}; // of each control, as last set by either side
  const searches = {};
  let events = [];
  let address = null; // the last one that was drawn
  let destination = null; // one to go to
  let running = null;
  let wanted = false;
  let failures = 0;

  const here = () => location.pathname.slice(pca.root.length) + location.hash;
  const pageOf = (path) => path.split("#")[0].replace(/\/$/, "") || "explore";
  pca.address = () => address;
  pca.forget = (id) => delete shown[id];

  pca.post = async function (route, message, signal) {
    const body = JSON.stringify({ address, sizes: pca.sizes(), zooms: pca.zooms, ...message });
    const response = await fetch(pca.root + route, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
    if ([429, 502, 503, 504].includes(response.status)) throw new Error("away");
    return response.json();
  };

  pca.send = function (event) {
    pca.clearProblem();
    if (event.target in values && event.target === events.at(-1)?.target) events.pop(); // a slider still on the move
    events.push(event);
    pca.refresh();
  };

  pca.go = function (to, remember) {
    pca.clearProblem();
    events = [];
    destination = { to, remember };
    pca.refresh();
  };

  pca.refresh = function () {
    wanted = true;
    if (!running) run(false);
    else if (running.patient) running.controller.abort();
  };

  function showPage(name) {
    if (!byId(`${name}-page`)) name = "explore";
    document.body.dataset.page = name;
    for (const link of document.querySelectorAll("nav a")) {
      if (link.dataset.page === name) link.setAttribute("aria-current", "page");
      else link.removeAttribute("aria-current");
    }
  }

  async function run(patient) {
    const sent = events.splice(0);
    const trip = destination;
    destination = null;
    wanted = false;
    running = { patient, controller: new AbortController() };
    document.body.dataset.state = patient ? "finishing" : "busy";
    // A page must be laid out before its graphs can be measured.
    if (trip) showPage(pageOf(trip.to));
    for (const event of sent) if (event.value?.page) showPage(event.value.page);
    let answer = null;
    try {
      const message = { address: trip?.to ?? address, events: sent, shown, searches, dark: dark.matches, patient };
      answer = await pca.post("view", message, running.controller.signal);
    } catch (error) {
      if (error.name !== "AbortError" && ++failures >= MOST_FAILURES) {
        // The server is there, but this request is more than it can take.
        answer = { error: "The server could not do that just now. Try again in a moment." };
      } else if (error.name !== "AbortError") {
        events.unshift(...sent);
        destination ??= trip;
        wanted = true;
        await pca.waitForServer(250 * 1.5 ** failures);
      }
    }
    if (answer) failures = 0;
    try {
      if (answer?.error) refuse(answer, sent, trip);
      else if (answer) await show(answer, sent.some((event) => !event.target.startsWith("dial")) || Boolean(trip?.remember));
    } finally {
      running = null;
      if (wanted) run(false);
      else if (answer?.waiting?.length) run(true);
      else document.body.dataset.state = "idle";
    }
  }

  function refuse(answer, sent, trip) {
    const failed = trip?.to ?? address;
    pca.showProblem(answer.error, answer.gone ? null : sent.at(-1)?.target);
    if (address !== null && (sent.length || trip) && !(answer.gone && !trip)) {
      // The last good analysis stays, and the controls go back to it.
      showPage(pageOf(address));
      if (trip && !trip.remember) history.replaceState(null, "", pca.root + address);
      wanted = true;
    } else if (address !== null && !answer.gone) {
      return; // only a redraw failed
    } else if (pageOf(failed) !== "data" && !answer.gone && failed.includes("#")) {
      destination = { to: "data#" + failed.split("#")[1], remember: false };
      wanted = true;
    } else if (failed !== "") {
      destination = { to: "", remember: true };
      wanted = true;
    }
  }

  async function show(answer, remember) {
    if (destination) return;
    address = answer.address;
    if (address !== here()) history[remember ? "pushState" : "replaceState"](null, "", pca.root + address);
    showPage(answer.page);
    if (answer.notice) pca.showProblem(answer.notice);
    const figures = Object.entries(answer.figures);
    await Promise.all(figures.map(([id, graph]) => ((shown[id] = answer.shown[id]), pca.draw(id, graph))));
    // The pictures reach the screen first, and the words and controls a frame later.
    if (figures.length && !document.hidden) await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 1)));
    const card = document.activeElement.closest(".card");
    for (const [id, props] of Object.entries(answer.props)) {
      if (events.some((event) => event.target === id)) continue; // the user has moved it again
      shown[id] = answer.shown[id];
      pca.setProps(id, props);
    }
    for (const part of document.querySelectorAll(".stale")) part.classList.remove("stale");
    for (const id of answer.waiting) if (!answer.shown[id]) byId(id).classList.add("stale");
    setTimeout(() => {
      pca.mendControls();
      // The button that had the focus may have gone with the old content.
      if (document.activeElement === document.body) card?.querySelector(".scroller")?.focus({ preventScroll: true, focusVisible: false });
    }, 60);
  }

  // Each call makes Dash look over the whole page, so values that a control already has are not set again.
  const last = {};
  pca.setProps = function (id, props) {
    const known = (last[id] ??= {});
    const fresh = Object.entries(props).filter(([name, value]) => known[name] !== (known[name] = JSON.stringify(value)));
    if ("value" in props) values[id] = known.value;
    if (fresh.length) dash_clientside.set_props(id, Object.fromEntries(fresh));
  };

  function onValue(id, value) {
    const text = JSON.stringify(value ?? null);
    if (!(id in values) || text === values[id]) return;
    values[id] = last[id].value = text;
    delete shown[id];
    pca.send({ target: id, value });
  }

  // Dash reports a control only after it has redrawn it. Asking now lets the server work meanwhile.
  document.addEventListener("click", ({ target }) => {
    if (!target.matches(".dash-options-list-option-checkbox")) return;
    const popover = target.closest(".dash-dropdown-content");
    const control = popover ? document.querySelector(`[aria-controls="${popover.id}"]`) : target.closest(".switch");
    if (!control || !(control.id in values)) return;
    if (!popover) return onValue(control.id, target.checked ? [target.value] : []);
    const options = JSON.parse(last[control.id].options ?? "[]");
    const option = target.type === "radio" && options.find(({ value }) => String(value) === target.value);
    if (option) onValue(control.id, option.value);
  }, true);

  function onControl() {
    if (pca.root === undefined) return start();
    for (const { prop_id, value } of dash_clientside.callback_context.triggered) {
      const [id, prop] = prop_id.split(".");
      if (prop === "value") onValue(id, value);
      else if ((searches[id] ?? "") !== (searches[id] = value ?? "")) pca.refresh();
    }
  }

  function start() {
    pca.root = JSON.parse(byId("_dash-config").textContent).requests_pathname_prefix;
    addEventListener("popstate", () => pca.go(here(), false));
    dark.addEventListener("change", pca.refresh);
    pca.watchGraphs();
    pca.go(here(), false);
  }

  window.dash_clientside = { ...window.dash_clientside, pca: { onControl } };
})(window.pca);
