// Files and figures to take away.
window.pca = window.pca || {};
(function (pca) {
  "use strict";
  const PNG_SCALE = 3;

  // A form lets the browser stream the file to disk, and keeps the token out of the request's address.
  pca.download = function (name) {
    const form = Object.assign(document.createElement("form"), { method: "post", action: `${pca.root}download/${name}`, hidden: true });
    form.append(Object.assign(document.createElement("input"), { name: "address", value: pca.address() }));
    document.body.append(form);
    form.submit();
    form.remove();
  };

  pca.downloadFigure = async function (id, format) {
    const { error, data, layout } = await pca.post(`figure/${id}`, {}).catch(() => ({ error: "The server is not answering." }));
    if (error) return pca.showProblem(error);
    if (layout.scene) layout.scene.camera = document.querySelector(`#${id} .js-plotly-plot`).layout.scene.camera;
    const { width, height } = layout;
    const scale = format === "png" ? PNG_SCALE : 1;
    await Plotly.downloadImage({ data, layout }, { format, width, height, scale, filename: id });
  };
})(window.pca);
