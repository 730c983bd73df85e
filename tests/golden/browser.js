// Uses a report as a reader would, and leaves what it saw for browser.rs.

const errors = [];
addEventListener("error", (event) => errors.push(event.message ?? "something did not load"), true);
addEventListener("securitypolicyviolation", (event) => errors.push(`tried to fetch ${event.blockedURI}`));

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const find = (label, root = document) => all("button", root).find((button) => (button.ariaLabel ?? button.textContent) === label);
const type = (target, key, shiftKey = false) => target.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));

// Sends a pointer's event to a canvas, at a place that is counted from its middle.
function point(canvas, kind, [x, y], buttons = 0) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new PointerEvent(kind, { clientX: left + width / 2 + x, clientY: top + height / 2 + y, buttons, pointerId: 1 }));
}

// The page's own scripts must have had the event first.
addEventListener("load", () => setTimeout(async () => {
  const seen = await { suite, review, phone, audit }[location.search.slice(1)]().catch((error) => ({ thrown: error.stack }));
  const bytes = new TextEncoder().encode(JSON.stringify({ ...seen, errors }));
  document.body.dataset.seen = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}));

async function suite() {
  const viewers = all(".viewer");
  const [viewer, floats] = viewers;
  const press = (label, root = viewer) => find(label, root).click();
  const canvas = () => viewer.querySelector("canvas");
  const colour = (of, right = 0) => [...of.getContext("2d").getImageData(of.width / 2 + right, of.height / 2, 1, 1).data].slice(0, 3);
  const seen = {
    title: document.title,
    names: all(".name").map((name) => name.textContent),
    panes: viewers.map((each) => all("canvas", each).length),
    sides: all("canvas", viewer).map((each) => colour(each)),
  };

  point(canvas(), "pointermove", [5, 5]);
  seen.hover = viewer.querySelector("output").value;

  press("Alpha");
  seen.alpha = all("canvas", viewer).slice(0, 2).map((each) => colour(each));
  press("Colour");

  press("Slider");
  seen.slider = [0, 500, 1000].map((value) => {
    Object.assign(viewer.querySelector("input"), { value }).dispatchEvent(new Event("input"));
    return [colour(canvas(), -20), colour(canvas(), 20)];
  });

  Object.assign(viewer.querySelector("input"), { value: 500 });
  point(canvas(), "pointerdown", [3, 0], 1);
  point(canvas(), "pointermove", [60, 0], 1);
  seen.dragged = [colour(canvas(), 40), colour(canvas(), 80)];

  press("Flip");
  seen.flip = [() => {}, () => canvas().click(), () => press("Flip")].map((act) => {
    act();
    return colour(canvas());
  });

  press("Flip");
  const written = [];
  CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
  press("Worst pixel");
  seen.written_when_zoomed = written.slice(written.indexOf("G 51") - 1).slice(0, 4);
  seen.worst = viewer.querySelector("output").value;
  press("Worst pixel", floats);
  seen.floats = floats.querySelector("output").value;
  return seen;
}

// Whether a canvas has the cyan of a mark.
function isMarked(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.some((red, n) => n % 4 === 0 && red < 80 && data[n + 1] > 200 && data[n + 2] > 200);
}

async function review() {
  const [cases, search] = [all(".case"), document.querySelector("nav input")];
  const [sparse, alpha] = all(".viewer");
  const [canvas, , difference] = all("canvas", sparse);
  const picked = () => sparse.querySelector("output span").textContent;
  const seen = {
    list: all(".list a").map((link) => document.getElementById(link.hash.slice(1)).querySelector(".name").textContent),
    marked: [isMarked(difference)],
    opens_on: [sparse, alpha].map((viewer) => find("Alpha", viewer).ariaPressed),
    has_key: sparse.querySelector(".key .ramp").offsetWidth > 0,
    keys: [],
    places: [],
  };
  for (const [key, shift] of [["]"], ["]"], ["["], ["["], ["ArrowLeft"], ["ArrowDown"], ["ArrowRight", true]]) {
    type(canvas, key, shift);
    seen.keys.push(picked());
  }
  find("Next difference", sparse).click();
  seen.marked.push(isMarked(difference));

  Object.defineProperty(navigator, "clipboard", { value: { writeText: async (copied) => Object.assign(seen, { copied }) } });
  find("Copy", cases[1]).click();
  const where = () => seen.places.push(`${location.hash} ${document.querySelector("#place").textContent}`);
  for (const act of [() => find("Next").click(), () => type(document.body, "j"), () => find("Previous").click()]) {
    act();
    where();
  }
  Object.assign(search, { value: "FX-17" }).dispatchEvent(new Event("input"));
  seen.found = all(".name, .list a").filter((name) => name.offsetParent).map((name) => name.textContent);
  return seen;
}

async function phone() {
  const viewer = document.querySelector(".viewer");
  const canvas = viewer.querySelector("canvas");
  point(canvas, "pointerdown", [0, 0], 1);
  point(canvas, "click", [0, 0]);
  point(canvas, "pointerleave", [0, 0]);
  return {
    wide_panes: all("canvas", viewer).filter((each) => each.clientWidth > 0.8 * innerWidth).length,
    overflows: document.documentElement.scrollWidth > innerWidth,
    tapped: viewer.querySelector("output").value.includes("expected"),
  };
}

async function audit() {
  return {
    heading: document.querySelector("h1").textContent,
    kinds: all(".finding .tag").map((tag) => tag.textContent),
    pictures: all("img").filter((image) => image.naturalWidth > 0).length,
    legible: all(".strip img").every((image) => image.width > 100) && all("text").every((text) => text.getBoundingClientRect().height > 12),
    overflows: document.documentElement.scrollWidth > innerWidth,
    curves: all("polyline").filter((line) => line.getBoundingClientRect().height > 200).length,
  };
}
