// Uploads and downloads, which are streamed: dcc.Upload and dcc.Download would hold the whole file as text.
const ASK_FIRST_BYTES = 50e6; // so that a file past the limit is refused before it is sent
const PNG_SCALE = 3;
let sending = null;

async function send(file, kind) {
  sending?.abort();
  const request = (sending = new XMLHttpRequest());
  const [bar, words] = [element("progress", { value: 0, ariaLabel: "Upload" }), element("span", { textContent: `Sending ${file.name}` })];
  byId(`${kind}-status`).replaceChildren(bar, words);
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / (total || 1));
  request.upload.onload = () => (bar.removeAttribute("value"), (words.textContent = `Reading ${file.name}`));
  request.responseType = "json";
  request.open("POST", `${root()}upload?page&${kind}&name=${encodeURIComponent(file.name.toWellFormed())}`);
  request.send(file);
  await new Promise((done) => (request.onloadend = done));
  if (request !== sending) return null;
  byId(`${kind}-status`).replaceChildren();
  return request.response ?? { status: request.status };
}

async function upload(files, kind) {
  const [file] = files;
  while (!byId("frame")) await pause(50);
  const asked = file.size > ASK_FIRST_BYTES && (await (await fetch(`${root()}upload?page&size=${file.size}`, { method: "POST" })).json());
  const answer = asked.error ? asked : await send(file, kind);
  if (!byId("away").hidden) await serverAnswers();
  if (answer) act({ target: `${kind}-status`, value: { ...answer, names: files.map(({ name }) => name) } });
}

const kindAt = (target) => target.closest?.("[data-upload]")?.dataset.upload;
listen("click", ({ target }) => byId(`${kindAt(target)}-file`)?.click());
listen("change", ({ target }) => {
  if (!target.files?.length) return;
  working(upload([...target.files], target.id.replace("-file", "")));
  target.value = ""; // so that the same file can be chosen again
});
listen("dragover dragleave drop", (event) => {
  const [{ files, items, types }, kind] = [event.dataTransfer, kindAt(event.target) ?? "table"];
  if (!types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type !== "drop") return;
  if (!items[0].webkitGetAsEntry()?.isDirectory) working(upload([...files], kind));
  else setStore("notice", { text: `${files[0].name} is a folder, not a table. Choose a file in it.`, cause: `${kind}-status` });
});
listen("paste", ({ target, clipboardData }) => {
  if (target.closest?.("input:not([type=checkbox], [type=radio]), textarea")) return;
  const [text, files] = [clipboardData.getData("text/plain"), [...clipboardData.files]];
  // A spreadsheet puts a picture of the cells beside their text.
  if (files.length && !text.includes("\n")) working(upload(files, "table"));
  else if (text) working(upload([new File([text], "pasted table")], "table"));
});

const shownAddress = () => dash_component_api.getLayout("showing").props.data.address;

// A form lets the browser stream the file to disk, and keeps the token out of the request's address.
async function downloadFile(name) {
  await serverAnswers(); // or the browser would leave for its error page
  byId("download").replaceChildren(element("input", { type: "hidden", name: "address", value: shownAddress() }));
  Object.assign(byId("download"), { action: `${root()}download/${name}` }).submit();
}

async function downloadFigure(id, format) {
  const body = new URLSearchParams({ address: shownAddress() });
  const { error, data, layout } = await (await fetch(`${root()}figure/${id}`, { method: "POST", body })).json();
  if (error) return setStore("notice", { text: error });
  const size = { width: layout.width, height: layout.height, scale: format === "png" ? PNG_SCALE : 1 };
  Plotly.downloadImage({ data, layout }, { format, filename: id, ...size });
}
