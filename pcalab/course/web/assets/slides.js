// Pages through the slides, fits each to the screen, and passes live stages' requests to the server.

const LARGEST_TYPE = 36, LARGEST_BESIDE_FIGURE = 30, SMALLEST_TYPE = 16, SMALLEST_DERIVATION = 24;
const LARGEST_ZOOM = 1.7, TYPE_PER_ZOOM = 24;

const element = (id) => document.getElementById(id);
const main = document.querySelector("main");
const slides = [...main.children];
const waits = (slide) => [...slide.querySelectorAll("[data-waits]")];
const overflows = (slide) => slide.scrollHeight > slide.clientHeight || slide.scrollWidth > slide.clientWidth;
let at = 0, step = 0;

// Pictures and type shrink together. Hidden fragments count, so that nothing jumps later.
function fit(slide) {
  const rolls = slide.querySelector(".pcalab-derivation");
  const largest = rolls || slide.querySelector("figure") ? LARGEST_BESIDE_FIGURE : LARGEST_TYPE;
  for (let size = Math.round(LARGEST_ZOOM * TYPE_PER_ZOOM); size >= SMALLEST_TYPE; size--) {
    slide.style.fontSize = `${Math.min(size, largest)}px`;
    slide.style.setProperty("--pcalab-zoom", size / TYPE_PER_ZOOM);
    if (!overflows(slide)) return;
    if (rolls && size <= SMALLEST_DERIVATION && slide.scrollWidth <= slide.clientWidth) {
      return slide.classList.add("rolls");
    }
  }
}

// A derivation too long for the screen keeps its first line and its latest two, and drops the oldest between.
function roll(slide) {
  const parts = waits(slide);
  parts.forEach((part, index) => part.classList.toggle("rolled", index >= step));
  const passed = parts.slice(0, step).filter((part) => part.matches(".pcalab-step")).slice(0, -2);
  while (overflows(slide) && passed.length) passed.shift().classList.add("rolled");
}

function show(slideNumber, stepNumber) {
  at = Math.min(Math.max(slideNumber, 0), slides.length - 1);
  const slide = slides[at];
  step = Math.min(stepNumber, waits(slide).length);
  // Off the page, a stage stops playing and gives up the keys.
  if (main.children.length > 1 || !slide.isConnected) main.replaceChildren(slide);
  if (!slide.style.fontSize) {
    typeset(slide);
    fit(slide);
  }
  waits(slide).forEach((part, index) => part.classList.toggle("waiting", index >= step));
  if (slide.matches(".rolls")) roll(slide);
  if (overflows(slide)) waits(slide)[step - 1]?.scrollIntoView({ block: "nearest" });
  element("place").textContent = `${at + 1} / ${slides.length}`;
  element("contents").value = [...element("contents").options].findLast(({ value }) => value <= at).value;
  document.body.dataset.place = `${at + 1}.${step}`;
  history.replaceState(null, "", `#${document.body.dataset.place}`);
}

function showAddress() {
  const [slideNumber, stepNumber] = location.hash.slice(1).split(".").map((text) => parseInt(text));
  show((slideNumber || 1) - 1, Math.max(stepNumber || 0, 0));
}

function forward() {
  if (step < waits(slides[at]).length) show(at, step + 1);
  else if (at < slides.length - 1) show(at + 1, 0);
}

function back() {
  if (step > 0) show(at, step - 1);
  else if (at > 0) show(at - 1, Infinity);
}

const fillScreen = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
const blank = () => document.body.classList.toggle("blank");
const KEYS = {
  ArrowRight: forward, ArrowDown: forward, PageDown: forward, " ": forward,
  ArrowLeft: back, ArrowUp: back, PageUp: back,
  Home: () => show(0, 0), End: () => show(slides.length - 1, Infinity),
  Escape: () => document.activeElement.blur(),
  f: fillScreen, F: fillScreen, b: blank, B: blank, ".": blank,
};

// A stage that has the focus stops the keys that it uses before they get here.
function onKey(event) {
  const action = KEYS[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === " " && event.target.matches("button, summary, select")) return;
  event.preventDefault();
  (document.body.matches(".blank") ? blank : action)();
}

async function askServer(widget, request) {
  try {
    const response = await fetch(location.search, { method: "POST", body: JSON.stringify({ widget, request }) });
    return await response.json();
  } catch {
    return { number: request.number, error: "No answer. Reload this page, or start pcalab present again." };
  }
}

async function start() {
  const scale = () => (element("screen").style.scale = Math.min(innerWidth / 1280, innerHeight / 720));
  scale();
  const mount = (figure) => mountStage(figure, (request) => askServer(figure.dataset.widget, request));
  await Promise.all([MathJax.startup.promise, ...[...document.querySelectorAll(".stage")].map(mount)]);
  await Promise.allSettled([...document.images].map((image) => image.decode()));

  const buttons = { back, forward, fill: fillScreen };
  for (const [id, action] of Object.entries(buttons)) element(id).onclick = action;
  element("contents").onchange = ({ target }) => {
    target.blur();
    show(Number(target.value), 0);
  };
  // A clicked button would keep the focus, and the space bar with it.
  document.querySelector("footer").onclick = ({ target, detail }) => detail && target.closest("button")?.blur();
  addEventListener("keydown", onKey);
  addEventListener("resize", scale);
  addEventListener("hashchange", showAddress);
  showAddress();
}

start();
