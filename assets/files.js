// Uploads and downloads, which are streamed: dcc.Upload and dcc.Download would hold the whole file as text.
const ASK_FIRST_BYTES = 50e6; // so that a file past the limit is refused before it is sent
const NEW_ROWS = ".card:has([data-upload=rows])";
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
  if (request.status === 429) {
    words.textContent = "The server is busy. Waiting for a turn";
    await pause(1000 + 3000 * Math.random());
    return request === sending ? send(file, kind) : null;
  }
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
const kindNear = (target) => kindAt(target) ?? (target.closest?.(NEW_ROWS) ? "rows" : "table");
listen("click", ({ target }) => byId(`${kindAt(target)}-file`)?.click());
listen("change", ({ target }) => {
  if (!target.files?.length) return;
  working(upload([...target.files], target.id.replace("-file", "")));
  target.value = ""; // so that the same file can be chosen again
});
listen("dragover dragleave drop", (event) => {
  const [{ files, items, types }, kind] = [event.dataTransfer, kindNear(event.target)];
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
  const kind = document.querySelector(`${NEW_ROWS}:is(:hover, :focus-within)`) ? "rows" : "table";
  // A spreadsheet puts a picture of the cells beside their text.
  if (files.length && !text.includes("\n")) working(upload(files, kind));
  else if (text) working(upload([new File([text], "pasted table")], kind));
});

const shownAddress = () => dash_component_api.getLayout("showing").props.data.address;

// A form lets the browser stream the file to disk, and keeps the token out of the request's address.
async function downloadFile(name) {
  // With a server that is busy or away, the browser would leave for its error page.
  await fetch(`${root()}download/${name}?ask`, { method: "POST", body: new URLSearchParams({ address: shownAddress() }) });
  byId("download").replaceChildren(element("input", { type: "hidden", name: "address", value: shownAddress() }));
  Object.assign(byId("download"), { action: `${root()}download/${name}` }).submit();
}

async function drawFigure(id, format) {
  const body = new FormData();
  body.set("address", shownAddress());
  body.set("format", format);
  const post = (route) => fetch(root() + route, { method: "POST", body });
  const { error, data, layout, scale } = await (await post(`figure/${id}`)).json();
  if (error) throw new Error(error);
  const size = { width: layout.width, height: layout.height, scale: scale ?? 1 };
  body.set("drawn", new Blob([await Plotly.toImage({ data, layout }, { format: scale ? "png" : "svg", imageDataOnly: true, ...size })]));
  const file = await post(`figure-file/${format}`);
  if (!file.ok) throw new Error((await file.json()).error);
  return file.blob();
}

async function saveFigure(id, format, button) {
  try {
    if (format !== "copy") return element("a", { download: `${id}.${format}`, href: URL.createObjectURL(await drawFigure(id, format)) }).click();
    if (!navigator.clipboard) throw new Error("A picture can be copied only over HTTPS. Save it as PNG instead.");
    await navigator.clipboard.write([new ClipboardItem({ "image/png": drawFigure(id, "png") })]);
    sayCopied(button);
  } catch ({ message }) {
    setStore("notice", { text: message });
  }
}
