// Says when the server is working, refuses or is away. Dash gives up on a failed request, so this tries it again.
const MOST_TRIES = 8;
const plainFetch = fetch;
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
let jobs = 0;

async function working(job) {
  const card = document.activeElement.closest(".card");
  document.body.dataset.jobs = ++jobs;
  const timer = setTimeout(() => document.body.classList.add("slow"), 400);
  await Promise.allSettled([job]);
  clearTimeout(timer);
  document.body.dataset.jobs = --jobs;
  pause(80).then(() => {
    if (jobs) return;
    nameControls();
    sortAgain();
    document.body.classList.remove("slow");
    // The button that had the focus may have gone with the old content.
    if (document.activeElement === document.body) card?.querySelector(".scroller")?.focus({ preventScroll: true, focusVisible: false });
  });
  return job;
}

pca.showNotice = function (notice) {
  document.querySelector(".problem")?.remove();
  if (!notice.text) return;
  const said = element("p", { className: `problem ${notice.calm ? "calm" : ""}`, role: "alert", textContent: `${notice.text} ` });
  const onclick = () => act({ target: "set", value: { d: notice.see, page: "data" } });
  if (notice.see) said.append(element("button", { className: "link", textContent: "See how it was read", onclick }));
  const cause = byId(notice.cause)?.closest("#sidebar .field, #sidebar .switch, .status, [data-upload], .settings, #kinds, #rule-builder");
  if (cause?.checkVisibility()) cause.after(said);
  else byId("problem").append(said);
  said.scrollIntoView({ block: "nearest" });
};

async function serverAnswers() {
  const health = await plainFetch(`${root()}healthz`, { cache: "no-store" }).then((answer) => answer.text(), String);
  byId("away").hidden = health === "OK";
  byId("frame").inert = health !== "OK";
  if (health !== "OK") await pause(1000).then(serverAnswers);
}

async function persist(url, options) {
  for (let tries = 1; tries <= MOST_TRIES; tries++) {
    const response = await plainFetch(url, options).catch(() => null);
    if (response && ![429, 502, 503, 504].includes(response.status)) return response;
    await pause(250 * 1.5 ** tries).then(serverAnswers); // behind a proxy, another replica usually answers at once
  }
  setStore("notice", { text: "The server could not do that just now. Try again in a moment." });
  throw new Error("no answer");
}

window.fetch = (url, options) => (options?.method === "POST" ? working(persist(url, options)) : plainFetch(url, options));
