// Buttons and keys become actions, since n_clicks knows no Shift or Escape. The scripts share one scope; this loads first.
const pca = {};
window.dash_clientside = { ...window.dash_clientside, pca };
const byId = (id) => document.getElementById(id);
const setStore = (id, data) => dash_clientside.set_props(id, { data });
const listen = (types, listener) => types.split(" ").forEach((type) => addEventListener(type, listener, true));
const root = () => byId("frame").dataset.root;
const act = (action) => byId("away").hidden && setStore("actions", new dash_clientside.Patch().append([], action).build());
const all = (selector) => [...document.querySelectorAll(selector)];
const closeMenus = (except) => all(".menu[open]").forEach((menu) => (menu.open = menu.contains(except)));

pca.writeLink = function (...values) {
  const [{ link }, href] = values.slice(-2);
  if (link === href) throw dash_clientside.PreventUpdate;
  return [link, new dash_clientside.Patch().assign(["url.href"], link).build()];
};

async function copyLink(button) {
  const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  if (!isCopied) return prompt("Copy this link:", location.href); // plain HTTP has no clipboard
  sayCopied(button);
}

function sayCopied(button) {
  const usual = (button.dataset.usual ??= button.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = usual), 1500);
}

listen("click", (event) => {
  if (!event.target.closest(".dash-dropdown-content")) closeMenus(event.target);
  const source = event.target.closest("[data-action], [data-download], [data-figure], nav a, #copy-link");
  if (!source) return;
  const { action, value, page, download, figure, kind, repeats, confirm: question } = source.dataset;
  if (page && (event.ctrlKey || event.metaKey || event.shiftKey)) return void (source.hash = location.hash);
  event.preventDefault();
  // The second half of a double click would press whatever has taken the button's place.
  if ((event.detail > 1 && !repeats) || (question && !confirm(question))) return;
  source.closest(".menu")?.querySelector("summary").focus();
  closeMenus(null);
  if (page) act({ target: "page", value: page });
  else if (action) act({ target: action, value: JSON.parse(value), adding: event.shiftKey });
  else if (download) downloadFile(download);
  else if (figure) working(saveFigure(figure, kind, source));
  else copyLink(source);
});

// Entries wait while the user goes from box to box, since the answer would overwrite what is being typed.
const entries = [];
listen("change keyup focusout", ({ target, type, key, relatedTarget }) => {
  const box = target.closest?.("[data-typed]")?.dataset;
  if (box && type === "change") entries.push({ target: box.typed, value: [JSON.parse(box.value), target.value] });
  const isDone = type === "focusout" ? !relatedTarget?.closest("[data-typed]") : key === "Enter" || target.type === "color";
  if (box && isDone) entries.splice(0).forEach(act);
});

addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented) return;
  const menu = document.querySelector(".menu[open]");
  closeMenus(null);
  if (menu) menu.querySelector("summary").focus();
  else if (document.querySelector(".presenting[data-page=learn]")) act({ target: "present", value: false });
  else if (byId("close-figure")) byId("close-figure").click();
  else if (byId("selection").textContent) act({ target: "selected" });
});
