"use strict";

// From this zoom on, each pixel shows its values.
const VALUES_ZOOM = 64;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The bytes of an opaque image's pixels in a square.
function read(image, x, y, side) {
  const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  context.drawImage(image, x, y, side, side, 0, 0, side, side);
  return context.getImageData(0, 0, side, side).data;
}

// Red, green, blue and alpha of one side's pixel, as text; null outside it.
function values(layers, x, y) {
  if (x < 0 || y < 0 || x >= layers.color.naturalWidth || y >= layers.color.naturalHeight) return null;
  if (!layers.floats) return [...read(layers.color, x, y, 1).slice(0, 3), read(layers.alpha, x, y, 1)[0]].map(String);
  const bytes = new DataView(read(layers.floats, 4 * x, 4 * y, 4).filter((_, n) => n % 4 === 0).buffer);
  return [0, 4, 8, 12].map((start) => String(Number(bytes.getFloat32(start, true).toPrecision(9))));
}

class Viewer {
  constructor(root) {
    this.sides = {};
    for (const image of root.querySelectorAll("img")) (this.sides[image.alt] ??= {})[image.dataset.layer] = image;
    const pictures = Object.values(this.sides).map((layers) => layers.color);
    this.size = ["naturalWidth", "naturalHeight"].map((side) => Math.max(...pictures.map((image) => image[side])));
    Object.assign(this, { mode: "sides", layer: "color", flipped: false });

    const modes = { sides: "Side by side", slider: "Slider", flip: "Flip" };
    const zooms = [["−", () => this.zoomBy(0.5)], ["+", () => this.zoomBy(2)], ["Fit", () => this.fit()]];
    if (root.dataset.worst) zooms.push(["Worst pixel", () => this.visit(...JSON.parse(root.dataset.worst))]);
    const button = ([textContent, onclick]) => element("button", { textContent, onclick });
    const tools = element("div", { className: "tools" },
      this.sides.expected ? this.choice("mode", modes, () => this.layOut()) : "",
      this.choice("layer", { color: "Colour", alpha: "Alpha" }, () => this.draw()),
      element("div", { className: "group" }, ...zooms.map(button)),
      element("span", { className: "quiet" }, "Drag to move. Ctrl + wheel or a double click zooms."));
    this.panes = element("div", { className: "panes" });
    this.slider = element("input", { type: "range", max: 1000, value: 500, ariaLabel: "Slider", oninput: () => this.draw() });
    this.readout = element("output");
    root.replaceChildren(tools, this.panes, this.slider, this.readout);
    this.layOut();
    new ResizeObserver(() => this.draw()).observe(this.panes);
  }

  // Buttons that set one field. Pressing Flip again flips.
  choice(field, labels, changed) {
    const buttons = Object.entries(labels).map(([value, textContent]) => element("button", {
      textContent,
      ariaPressed: value === this[field],
      onclick: ({ target }) => {
        if (value === "flip" && this.mode === "flip") this.flipped = !this.flipped;
        this[field] = value;
        for (const button of buttons) button.ariaPressed = button === target;
        changed();
      },
    }));
    return element("div", { className: "group" }, ...buttons);
  }

  layOut() {
    this.slider.hidden = this.mode !== "slider";
    const count = this.mode === "sides" ? Object.keys(this.sides).length : 1;
    const pane = () => element("figure", {}, element("figcaption"), this.canvas());
    this.panes.replaceChildren(...Array.from({ length: count }, pane));
    this.draw();
  }

  canvas() {
    const canvas = element("canvas");
    let moved = 0;
    canvas.onpointerdown = ({ pointerId }) => { moved = 0; canvas.setPointerCapture(pointerId); };
    canvas.onpointermove = (event) => {
      if (event.buttons) {
        const { zoom, centre } = this.placement();
        moved += Math.abs(event.movementX) + Math.abs(event.movementY);
        this.show(zoom, [centre[0] - event.movementX / zoom, centre[1] - event.movementY / zoom]);
      }
      this.describe(...this.under(event).map(Math.floor));
    };
    canvas.onclick = () => {
      if (this.mode === "flip" && moved < 4) this.flipped = !this.flipped;
      this.draw();
    };
    canvas.ondblclick = (event) => this.mode !== "flip" && this.zoomBy(4, this.under(event));
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(2 ** (-Math.sign(event.deltaY) / 2), this.under(event));
    };
    return canvas;
  }

  // The zoom, and the point of the picture in the middle of each pane. It fits until it is moved.
  placement() {
    const { clientWidth, clientHeight } = this.panes.querySelector("canvas");
    const fitting = Math.min(clientWidth / this.size[0], clientHeight / this.size[1]);
    return this.moved ?? { zoom: fitting, centre: this.size.map((side) => side / 2) };
  }

  under({ offsetX, offsetY, target }) {
    const { zoom, centre } = this.placement();
    return [centre[0] + (offsetX - target.clientWidth / 2) / zoom, centre[1] + (offsetY - target.clientHeight / 2) / zoom];
  }

  show(zoom, centre) {
    this.moved = { zoom, centre: centre.map((at, axis) => Math.min(Math.max(at, 0), this.size[axis])) };
    this.draw();
  }

  fit() {
    this.moved = null;
    this.draw();
  }

  zoomBy(factor, about) {
    const { zoom, centre } = this.placement();
    const next = Math.min(Math.max(zoom * factor, 1 / 64), 2 * VALUES_ZOOM);
    this.show(next, (about ?? centre).map((at, axis) => at + (centre[axis] - at) * zoom / next));
  }

  visit(x, y) {
    this.marked = [x, y];
    this.show(1.25 * VALUES_ZOOM, [x + 0.5, y + 0.5]);
    this.describe(x, y);
  }

  describe(x, y) {
    const sides = ["expected", "actual"].map((side) => [side, this.sides[side] && values(this.sides[side], x, y)]);
    const parts = sides.filter(([, found]) => found).map(([side, found]) => `${side} ${found.join(" ")}`);
    this.readout.value = parts.length ? [`(${x}, ${y})`, ...parts].join("   ") : "";
  }

  draw() {
    const shown = { sides: Object.keys(this.sides), slider: ["actual"], flip: [this.flipped ? "actual" : "expected"] }[this.mode];
    [...this.panes.children].forEach(({ children: [caption, canvas] }, n) => {
      const hint = { sides: shown[n], slider: "expected on the left, actual on the right", flip: `${shown[n]} (click to flip)` };
      caption.textContent = hint[this.mode];
      const [width, height] = [canvas.clientWidth, canvas.clientHeight];
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      const context = canvas.getContext("2d");
      context.scale(devicePixelRatio, devicePixelRatio);
      this.paint(context, width, height, shown[n]);
      if (this.mode === "slider") {
        const split = width * this.slider.value / 1000;
        context.beginPath();
        context.rect(0, 0, split, height);
        context.clip();
        context.clearRect(0, 0, width, height);
        this.paint(context, width, height, "expected");
        context.fillStyle = "#39f";
        context.fillRect(split - 2, 0, 2, height);
      }
    });
  }

  paint(context, width, height, side) {
    const { zoom, centre } = this.placement();
    const image = this.sides[side][this.layer];
    const [left, top] = [width / 2 - centre[0] * zoom, height / 2 - centre[1] * zoom];
    context.imageSmoothingEnabled = zoom < 1;
    context.drawImage(image, left, top, image.naturalWidth * zoom, image.naturalHeight * zoom);
    if (zoom < VALUES_ZOOM) return;
    Object.assign(context, { strokeStyle: "#39f", lineWidth: 4 });
    if (this.marked) context.strokeRect(left + this.marked[0] * zoom, top + this.marked[1] * zoom, zoom, zoom);
    if (side === "difference") return;
    Object.assign(context, { font: "11px ui-monospace, monospace", textBaseline: "top", strokeStyle: "#8888", lineWidth: 1 });
    for (let y = Math.floor(-top / zoom); top + y * zoom < height; y++) {
      for (let x = Math.floor(-left / zoom); left + x * zoom < width; x++) {
        const found = values(this.sides[side], x, y);
        if (!found) continue;
        const [red, green] = read(image, x, y, 1);
        context.fillStyle = red + 2 * green > 384 ? "#000" : "#fff";
        context.strokeRect(left + x * zoom, top + y * zoom, zoom, zoom);
        found.forEach((value, n) => context.fillText(`${"RGBA"[n]} ${value}`, left + x * zoom + 4, top + y * zoom + 5 + 13 * n, zoom - 8));
      }
    }
  }
}

// Past the first few, a viewer starts when it comes near the screen, so that a long report opens quickly.
addEventListener("load", () => {
  const observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      new Viewer(target);
    }
  }, { rootMargin: "100% 0px" });
  document.querySelectorAll(".viewer").forEach((viewer, n) => n < 8 ? new Viewer(viewer) : observer.observe(viewer));
});
