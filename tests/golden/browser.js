// Uses a report as a reader would, and leaves what it saw for browser.rs.

const errors = [];
addEventListener("error", (event) => errors.push(event.message ?? "something did not load"), true);
addEventListener("securitypolicyviolation", (event) => errors.push(`tried to fetch ${event.blockedURI}`));

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function run(steps) {
  addEventListener("load", async () => {
    const seen = await steps().catch((error) => ({ thrown: error.stack }));
    const bytes = new TextEncoder().encode(JSON.stringify({ ...seen, errors }));
    document.body.dataset.seen = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  });
}

async function suite() {
  const viewers = all(".viewer");
  const [viewer, floats] = viewers;
  const press = (label, root = viewer) => all("button", root).find((button) => button.textContent === label).click();
  const canvas = () => viewer.querySelector("canvas");
  const colour = (of, right = 0) => [...of.getContext("2d").getImageData(of.width / 2 + right, of.height / 2, 1, 1).data].slice(0, 3);
  const seen = {
    title: document.title,
    names: all(".name").map((name) => name.textContent),
    panes: viewers.map((each) => all("canvas", each).length),
    sides: all("canvas", viewer).map((each) => colour(each)),
  };

  const { left, top, width, height } = canvas().getBoundingClientRect();
  canvas().dispatchEvent(new PointerEvent("pointermove", { clientX: left + width / 2 + 5, clientY: top + height / 2 + 5 }));
  seen.hover = viewer.querySelector("output").value;

  press("Alpha");
  seen.alpha = all("canvas", viewer).slice(0, 2).map((each) => colour(each));
  press("Colour");

  press("Slider");
  seen.slider = [0, 500, 1000].map((value) => {
    Object.assign(viewer.querySelector("input"), { value }).dispatchEvent(new Event("input"));
    return [colour(canvas(), -20), colour(canvas(), 20)];
  });

  press("Flip");
  seen.flip = [() => {}, () => canvas().click(), () => press("Flip")].map((act) => (act(), colour(canvas())));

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

async function audit() {
  return {
    heading: document.querySelector("h1").textContent,
    kinds: all(".finding .tag").map((tag) => tag.textContent),
    pictures: all("img").filter((image) => image.naturalWidth > 0).length,
    curves: all("polyline").filter((line) => line.getBBox().height > 200).length,
  };
}
