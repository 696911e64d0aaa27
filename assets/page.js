// Buttons, menus and messages.
window.pca = window.pca || {};
(function (pca) {
  "use strict";
  const byId = (id) => document.getElementById(id);

  pca.element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

  let slowTimer;
  new MutationObserver(() => {
    const { state, uploading } = document.body.dataset;
    if (state !== "idle" || uploading !== undefined) slowTimer ??= setTimeout(() => document.body.classList.add("slow"), 400);
    else clearTimeout(slowTimer), (slowTimer = undefined), document.body.classList.remove("slow");
  }).observe(document.body, { attributeFilter: ["data-state", "data-uploading"] });

  pca.clearProblem = () => document.querySelectorAll(".problem").forEach((problem) => problem.remove());

  // Beside the control that caused it, if that is in view, and otherwise above the page.
  pca.showProblem = function (text, cause) {
    pca.clearProblem();
    const problem = pca.element("p", "problem", text);
    problem.setAttribute("role", "alert");
    const control = cause && byId(cause)?.closest("#sidebar .field, #sidebar .switch, .status, [data-upload]");
    if (control?.checkVisibility()) control.after(problem);
    else byId("problem").append(problem);
    return problem;
  };

  pca.waitForServer = async function (firstPause) {
    // Behind a proxy, another replica usually answers at once.
    for (let attempt = 0; ; attempt++) {
      await new Promise((resume) => setTimeout(resume, attempt ? 1000 : firstPause));
      const health = await fetch(pca.root + "healthz", { cache: "no-store" }).then((response) => response.text(), () => "");
      if (health === "OK") break;
      if (!attempt) pca.showProblem("The server is not answering. The page will carry on when it is back.").id = "away";
    }
    byId("away")?.remove();
  };

  async function copyLink(button) {
    try {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy link"), 1500);
    } catch {
      prompt("Copy this link:", location.href); // plain HTTP has no clipboard
    }
  }

  function closeMenus(except) {
    for (const menu of document.querySelectorAll(".menu[open]")) if (!menu.contains(except)) menu.open = false;
  }

  document.addEventListener("click", (event) => {
    if (event.target.isConnected && !event.target.closest(".dash-dropdown-content")) closeMenus(event.target);
    const source = event.target.closest("[data-set], [data-action], [data-download], [data-figure], nav a, #copy-link");
    if (!source) return;
    const { set, action, value, page, download, figure, kind, confirm: question } = source.dataset;
    if (page && (event.ctrlKey || event.metaKey || event.shiftKey)) return void (source.hash = location.hash);
    event.preventDefault();
    if (question && !confirm(question)) return;
    source.closest(".menu")?.querySelector("summary").focus();
    closeMenus(null);
    if (page) pca.send({ target: "set", value: { page } });
    else if (set) pca.send({ target: "set", value: JSON.parse(set) });
    else if (action) pca.send({ target: action, value: JSON.parse(value), adding: event.shiftKey });
    else if (download) pca.download(download);
    else if (figure) pca.downloadFigure(figure, kind);
    else copyLink(source);
  });

  // Dash's controls as screen readers need them: named, and with no list roles round plain boxes and buttons.
  pca.mendControls = function () {
    for (const part of document.querySelectorAll(".slider :is([role=slider], input):not([aria-labelledby])"))
      part.setAttribute("aria-labelledby", part.closest(".slider").firstChild.id);
    for (const part of document.querySelectorAll(":is(.switch, .segments)[role], :is(.switch, .segments) [aria-selected]"))
      part.removeAttribute("role"), part.removeAttribute("aria-selected");
    for (const part of document.querySelectorAll(".dash-dropdown-focus-target[aria-hidden]")) {
      const label = part.closest(".field").firstChild.textContent;
      part.nextSibling.setAttribute("aria-description", label);
      part.removeAttribute("aria-hidden");
      part.setAttribute("aria-label", label);
    }
  };

  // The number beside a Dash slider counts only once it loses the focus.
  document.addEventListener("change", ({ target }) => {
    if (target.matches(".dash-range-slider-input:focus")) target.blur(), target.focus();
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    const menu = document.querySelector(".menu[open]");
    if (menu) {
      closeMenus(null);
      menu.querySelector("summary").focus();
    } else if (document.querySelector("[data-page=learn] .presenting")) pca.send({ target: "set", value: { present: false } });
    else if (byId("selection").textContent) pca.send({ target: "set", value: { selected: null } });
  });
})(window.pca);
