// Drop, browse or paste. The file goes to the server as it is, and is never read here.
window.pca = window.pca || {};
(function (pca) {
  "use strict";
  const byId = (id) => document.getElementById(id);
  const ASK_FIRST_BYTES = 50e6; // so that a file past the limit is refused before it is sent
  let current = null;

  // `kind` is "table" for a table to fit, or "rows" for new rows to place in the model.
  async function upload(file, name, kind) {
    if (pca.root === undefined) return void setTimeout(upload, 50, file, name, kind);
    current?.abort();
    pca.clearProblem();
    document.body.dataset.uploading = "";
    if (file.size > ASK_FIRST_BYTES) {
      const { error } = await fetch(`${pca.root}upload?page&size=${file.size}`, { method: "POST" }).then((answer) => answer.json()).catch(() => ({}));
      if (error) return finish({ error }, kind);
    }
    const request = (current = new XMLHttpRequest());
    const status = byId(`${kind}-status`);
    const bar = Object.assign(document.createElement("progress"), { max: 1, value: 0, ariaLabel: "Upload" });
    const words = pca.element("span", "", `Sending ${name}`);
    status.replaceChildren(bar, words);
    request.upload.onprogress = (sent) => (bar.value = sent.loaded / (sent.total || 1));
    request.upload.onload = () => (bar.removeAttribute("value"), (words.textContent = `Reading ${name}`));
    request.onloadend = () => {
      if (request !== current) return;
      status.replaceChildren();
      finish(request.response ?? { error: request.status === 413 ? "The file is larger than this server takes." : "The upload did not get through. Try again." }, kind);
    };
    request.responseType = "json";
    request.open("POST", `${pca.root}upload?page&name=${encodeURIComponent(name.toWellFormed())}${kind === "rows" ? "&rows" : ""}`);
    request.send(file);
  }

  function finish({ url, token, error, fixable }, kind) {
    delete document.body.dataset.uploading;
    const open = (page) => pca.go(url.slice(pca.root.length).replace(/^#/, `${page}#`), true);
    if (error && !fixable) {
      const problem = pca.showProblem(`${error} `, `${kind}-status`);
      if (url) problem.append(Object.assign(pca.element("button", "link", "See how it was read"), { onclick: () => open("") }));
    } else if (kind === "rows") pca.send({ target: "new", value: token });
    else open(document.body.dataset.page === "data" ? "data" : "");
  }

  document.addEventListener("click", (event) => {
    const kind = event.target.closest("[data-upload]")?.dataset.upload;
    if (kind) byId(`${kind}-file`).click();
  });

  document.addEventListener("change", ({ target }) => {
    if (target.type !== "file" || !target.files.length) return;
    upload(target.files[0], target.files[0].name, target.id.replace("-file", ""));
    target.value = ""; // so that the same file can be chosen again
  });

  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    const kind = event.target.closest?.("[data-upload]")?.dataset.upload ?? "table";
    // A folder comes as a file that cannot be read.
    if (event.dataTransfer.items[0].webkitGetAsEntry()?.isDirectory) finish({ error: `${file.name} is a folder, not a table. Choose a file in it.` }, kind);
    else upload(file, file.name, kind);
  });

  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (target.closest?.("input:not([type=checkbox], [type=radio]), textarea")) return;
    // A spreadsheet puts a picture of the cells beside their text.
    const text = clipboardData.getData("text/plain");
    const [file] = clipboardData.files;
    if (file && !text.includes("\n")) upload(file, file.name, "table");
    else if (text) upload(new Blob([text]), "pasted table", "table");
  });
})(window.pca);
