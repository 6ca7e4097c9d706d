// Starts a page of the site: its mathematics, its stages and its table of contents.

const STILL = 'A still picture: this one needs Python to move, so try it in <a href="index.html#notebooks">the notebook</a>.';

async function mountOnPage(figure) {
  if (!(await mountStage(figure)).live) return;
  figure.querySelectorAll(".pcalab-control, .pcalab-grip").forEach((part) => part.remove());
  figure.querySelector(".pcalab-stage").role = "img";
  figure.prepend(Object.assign(document.createElement("figcaption"), { className: "aside", innerHTML: STILL }));
}

function foldContents(contents) {
  const wide = matchMedia("(min-width: 1200px)");
  const settle = () => (contents.open = wide.matches);
  wide.addEventListener("change", settle);
  contents.querySelector("nav").addEventListener("click", settle);
  settle();
}

async function start() {
  document.querySelectorAll("#contents").forEach(foldContents);
  // A narrow screen shrinks a wide picture, and a tap shows it at full size.
  for (const figure of document.querySelectorAll(".picture")) figure.onclick = () => figure.classList.toggle("large");
  await Promise.all([...document.querySelectorAll(".stage")].map(mountOnPage));
  await MathJax.startup.promise;
  // A cell at a time, so that the top of a long page can be read and dragged at once.
  for (const part of document.querySelectorAll(".cell, nav")) {
    if (!/[$\\]/.test(part.textContent)) continue;
    typeset(part);
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.dataset.ready = "";
}

start();
