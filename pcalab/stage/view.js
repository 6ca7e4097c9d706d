// Lays a stage's marks over its backdrop, and keeps the pointer, the keys and the controls in step.

const SVG = "http://www.w3.org/2000/svg";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const PATIENCE_MS = 2500;
const SWIPE_PX = 8, GRAB_PX = 22;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function add(parent, tag, className = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

function addButton(parent, textContent, onclick) {
  return add(parent, "button", "", { type: "button", textContent, onclick });
}

function nearest(places, [x, y]) {
  const distances = places.map(([px, py]) => Math.hypot(px - x, py - y));
  return distances.indexOf(Math.min(...distances));
}

function addPanel(picture, { left, width, png }, scene) {
  const element = add(picture, "div", "pcalab-panel");
  element.style.setProperty("--panel", width * scene.zoom);
  add(element, "img", "", { src: `data:image/png;base64,${png}`, alt: "", draggable: false });
  const svg = element.appendChild(document.createElementNS(SVG, "svg"));
  svg.setAttribute("viewBox", `${left} 0 ${width} ${scene.height}`);
  let drawn = [];
  return {
    element, left, width,
    draw(marks) {
      while (svg.children.length > marks.length) svg.lastChild.remove();
      marks.forEach((mark, i) => {
        const holder = svg.children[i] ?? svg.appendChild(document.createElementNS(SVG, "g"));
        if (mark !== drawn[i]) holder.innerHTML = mark;
      });
      drawn = marks;
    },
  };
}

// A region of the picture that reports drags in the figure's own pixels. `onGrab` hears where a drag begins, and
// may return a function that hears each move. A finger drags only if it sets off sideways: up or down, it scrolls.
function addGrip(stage, [x, y, width, height], onGrab) {
  const panel = stage.panels.findLast(({ left }) => left <= x + width / 2);
  const grip = add(panel.element, "div", "pcalab-grip", { tabIndex: -1 });
  Object.assign(grip.style, {
    left: `${(100 * (x - panel.left)) / panel.width}%`, width: `${(100 * width) / panel.width}%`,
    top: `${(100 * y) / stage.height}%`, height: `${(100 * height) / stage.height}%`,
  });
  const placeOf = ({ clientX, clientY }) => {
    const box = grip.getBoundingClientRect();
    return [x + ((clientX - box.left) / box.width) * width, y + ((clientY - box.top) / box.height) * height];
  };
  let undecided = null, onMove = null;
  const grab = (event) => {
    undecided = null;
    grip.focus({ preventScroll: true });
    onMove = onGrab(placeOf(event), (GRAB_PX * width) / grip.getBoundingClientRect().width);
    onMove?.(placeOf(event));
  };
  grip.onpointerdown = (event) => {
    if (event.button !== 0) return;
    grip.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") grab(event);
    else undecided = event;
  };
  grip.onpointermove = (event) => {
    if (undecided) {
      const across = Math.abs(event.clientX - undecided.clientX), down = Math.abs(event.clientY - undecided.clientY);
      if (across > Math.max(SWIPE_PX, down)) grab(undecided);
    }
    onMove?.(placeOf(event));
  };
  grip.onpointercancel = () => (undecided = onMove = null);
  grip.onpointerup = ({ clientY }) => {
    if (undecided && Math.abs(clientY - undecided.clientY) <= SWIPE_PX) grab(undecided); // a tap
    undecided = onMove = null;
  };
  return grip;
}

// Takes the keys that `handle` uses away from the notebook, and leaves it the rest, such as Shift+Enter.
function takeKeys(element, handle) {
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !handle(event)) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

// Each of these builds one control in `row`, and returns a function that shows its state.

function slider(stage, row, { name, label, options, stops, tracks }) {
  const last = options.length - 1;
  let timer = null;
  const playing = (on) => {
    clearInterval(timer);
    const advance = () => (row.isConnected ? stage.set(name, (stage.state[name] + 1) % options.length) : playing(false));
    timer = on ? setInterval(advance, clamp(7000 / options.length, 30, 700)) : null;
    play.textContent = on ? stage.words.pause : stage.words.play;
  };
  const choose = (index) => {
    if (timer) playing(false);
    stage.set(name, clamp(index, 0, last));
  };
  const input = add(row, "input", "", { type: "range", min: 0, max: last, ariaLabel: label });
  input.oninput = () => choose(input.valueAsNumber);
  const readout = add(row, "output");
  readout.style.minWidth = `${Math.max(...options.map((text) => text.length))}ch`;
  const play = addButton(row, stage.words.play, () => playing(!timer));
  play.className = "pcalab-play";
  for (const [text, index] of Object.entries(stops)) addButton(row, text, () => choose(index));

  const grips = tracks.map(({ box, places }) =>
    addGrip(stage, box, () => (pointer) => choose(nearest(places, pointer) % options.length)));
  for (const element of [row, ...grips]) {
    takeKeys(element, ({ key, shiftKey }) => {
      const step = { Home: -last, End: last }[key] ?? (ARROWS[key] && (ARROWS[key][0] + ARROWS[key][1]));
      if (step) choose(stage.state[name] + step * (shiftKey ? 10 : 1));
      return step;
    });
  }
  return (index) => {
    input.value = index;
    input.ariaValueText = readout.textContent = options[index];
  };
}

function choice(stage, row, { name, options }) {
  const buttons = options.map((text, index) => addButton(row, text, () => stage.set(name, index)));
  return (chosen) => buttons.forEach((button, index) => (button.ariaPressed = index === chosen));
}

function points(stage, row, { name, label, start, box, x, y }) {
  const [left, top, width, height] = box;
  const fractions = ([px, py]) => [(px - x[0]) / (x[1] - x[0]), (y[1] - py) / (y[1] - y[0])];
  const onPage = (point) => [left + fractions(point)[0] * width, top + fractions(point)[1] * height];
  let held = 0;
  const put = ([px, py]) => {
    const across = clamp((px - left) / width, 0, 1), down = clamp((py - top) / height, 0, 1);
    stage.set(name, stage.state[name].with(held, [x[0] + across * (x[1] - x[0]), y[1] - down * (y[1] - y[0])]));
  };
  const grip = addGrip(stage, box, (from, reach) => {
    if (start.length === 1) return put;
    const places = stage.state[name].map(onPage), index = nearest(places, from), [px, py] = places[index];
    if (Math.hypot(px - from[0], py - from[1]) > reach) return null;
    held = index;
    show(stage.state[name]);
    return ([toX, toY]) => (toX !== from[0] || toY !== from[1]) && put([px + toX - from[0], py + toY - from[1]]);
  });
  Object.assign(grip, { tabIndex: 0, role: "application", ariaLabel: label });
  const ring = add(grip, "div", "pcalab-ring");
  const show = (state) => ([ring.style.left, ring.style.top] = fractions(state[held]).map((f) => `${100 * f}%`));
  takeKeys(grip, ({ key, shiftKey }) => {
    if (key === " ") {
      held = (held + 1) % start.length;
      return show(stage.state[name]);
    }
    if (!ARROWS[key]) return false;
    const [px, py] = onPage(stage.state[name][held]), step = width / (shiftKey ? 10 : 100);
    put([px + ARROWS[key][0] * step, py - ARROWS[key][1] * step]);
    return true;
  });
  add(row, "span", "pcalab-advice", { textContent: stage.words[start.length > 1 ? "manyPoints" : "onePoint"] });
  addButton(row, stage.words.reset, () => {
    stage.set(name, start);
    grip.focus({ preventScroll: true }); // so that the arrow keys go on working
  });
  return show;
}

// One request is in flight at a time; whatever the reader did meanwhile goes in the next.
function askKernel(model, stage, draw, problem) {
  let awaited = null, behind = false, timer = null;
  const ask = () => {
    behind = awaited !== null;
    if (behind) return;
    awaited = Math.random();
    timer = setTimeout(() => {
      problem.textContent = stage.words.silent;
    }, PATIENCE_MS);
    model.set("request", { number: awaited, state: { ...stage.state } });
    model.save_changes();
  };
  model.on("change:reply", () => {
    const { number, frame, error } = model.get("reply");
    if (number !== awaited) return;
    awaited = null;
    clearTimeout(timer);
    if (behind) ask();
    problem.textContent = error ?? "";
    if (frame) draw(frame);
  });
  return ask;
}

// The scene brings the characters that the reader's system may lack. Each cut of a font needs a name of its own.
function addFonts(root, fonts) {
  const names = fonts.map((font) => {
    const name = `pcalab${Math.random().toString(36).slice(2)}`;
    document.fonts.add(new FontFace(name, Uint8Array.from(atob(font), (byte) => byte.charCodeAt(0))));
    return name;
  });
  root.style.setProperty("--fonts", [...names, "sans-serif"].join());
}

function render({ model, el }) {
  const scene = JSON.parse(model.get("scene"));
  const root = add(el, "div", "pcalab-stage", { role: "group", ariaLabel: scene.alt });
  const widths = scene.panels.map(({ width }) => width * scene.zoom);
  const sizes = {
    width: widths.reduce((sum, width) => sum + width), widest: Math.max(...widths), height: scene.height * scene.zoom,
    panels: widths.length, controls: scene.controls.length,
  };
  for (const [name, size] of Object.entries(sizes)) root.style.setProperty(`--${name}`, size);
  addFonts(root, scene.fonts);
  root.dataset.kind = scene.live ? "live" : "recorded";
  const picture = add(root, "div", "pcalab-picture");
  const panels = scene.panels.map((panel) => addPanel(picture, panel, scene));
  const draw = (frame) => panels.forEach((panel, i) => panel.draw(frame[i]));
  const drawRecorded = (index) => draw(scene.frames[index].map((marks) => marks.map((i) => scene.marks[i])));

  const shows = {};
  const stage = {
    panels, height: scene.height, words: scene.words, state: {},
    set(name, state) {
      if (state === stage.state[name]) return;
      stage.state[name] = state;
      shows[name](state);
      redraw();
    },
  };
  const labelWidth = `${Math.max(...scene.controls.map(({ label }) => label.length))}ch`;
  for (const control of scene.controls) {
    const row = add(root, "div", "pcalab-control");
    add(row, "span", "pcalab-label", { textContent: control.label }).style.minWidth = labelWidth;
    shows[control.name] = { slider, choice, points }[control.kind](stage, row, control);
    shows[control.name]((stage.state[control.name] = control.start));
  }
  const problem = add(root, "pre", "pcalab-problem", { role: "alert" });
  const frameNumber = () => scene.controls.reduce((n, { name, options }) => n * options.length + stage.state[name], 0);
  const redraw = scene.live ? askKernel(model, stage, draw, problem) : () => drawRecorded(frameNumber());
  drawRecorded(scene.live ? 0 : frameNumber());
}

export default { render };
