// Buttons that carry a file from the reader's disk to the kernel, or back.
function render({ model, el }) {
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-button",
    textContent: model.get("label"),
  });
  el.append(button);

  if (model.get("most_bytes")) {
    const input = Object.assign(document.createElement("input"), {
      type: "file",
      accept: ".csv,.tsv,.txt,.xlsx",
      hidden: true,
    });
    el.append(input);
    button.onclick = () => input.click();
    input.onchange = async () => {
      const [file] = input.files;
      if (!file) return;
      const fits = file.size <= model.get("most_bytes");
      model.send({ name: file.name, fits }, undefined, fits ? [await file.arrayBuffer()] : []);
      input.value = ""; // so that the same file can be chosen again once it is corrected
    };
    return;
  }

  // Every view of the widget hears the answer. Only the one that was clicked saves it.
  let waiting = false;
  button.onclick = () => {
    waiting = true;
    model.send({});
  };
  model.on("msg:custom", ({ name }, [content]) => {
    if (!waiting) return;
    waiting = false;
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export default { render };
