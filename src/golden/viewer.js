// Shows one case's expected and actual pictures and their difference, from the images that pictures.rs writes.

/** @typedef {[number, number]} Point A column and a row of the picture. */
/** @typedef {Record<string, HTMLImageElement>} Layers One side's `color` and `alpha`, and its `floats` if it has any. */
/** @typedef {{ zoom: number, centre: Point }} View The centre is the point in the middle of each pane. */

/** From this zoom on, each pixel shows its values. */
const VALUES_ZOOM = 64;
/** Up to this many differences get a ring each. More would hide the picture, and get dots. */
const MOST_RINGS = 256;
/** How near to the slider's line a drag must start to move it, in CSS pixels. */
const GRIP = 16;
const [BLUE, CYAN] = ["#39f", "#2ee"];
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP = "Drag or Shift + arrows to move. Click or arrows to pick a pixel. Double click, Ctrl + wheel, + and − zoom. [ and ] step between differences.";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} textContent @param {() => void} onclick */
const button = (textContent, onclick, ariaLabel = textContent) => element("button", { textContent, onclick, ariaLabel });
/** @param {HTMLElement[]} buttons */
const group = (...buttons) => element("div", { className: "group" }, ...buttons);
/** @param {(axis: number) => number} along @returns {Point} */
const point = (along) => [along(0), along(1)];
/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const scratch = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(4, 4).getContext("2d", { willReadFrequently: true })
);

/** The bytes of an opaque image's pixels in a square. @param {HTMLImageElement} image @param {Point} corner */
function read(image, [x, y], side = 1) {
  scratch.drawImage(image, x, y, side, side, 0, 0, side, side);
  return scratch.getImageData(0, 0, side, side).data;
}

/** Red, green, blue and alpha of one side's pixel, as text; null outside it. @param {Layers} layers @param {Point} pixel */
function values({ color, alpha, floats }, [x, y]) {
  if (x < 0 || y < 0 || x >= color.naturalWidth || y >= color.naturalHeight) return null;
  if (!floats) return [...read(color, [x, y]).slice(0, 3), read(alpha, [x, y])[0]].map(String);
  const bytes = new DataView(read(floats, [4 * x, 4 * y], 4).filter((_, n) => n % 4 === 0).buffer);
  return [0, 4, 8, 12].map((start) => String(Number(bytes.getFloat32(start, true).toPrecision(9))));
}

class Viewer {
  /** @type {Record<string, Layers>} */
  sides = {};
  chosen = { mode: "sides", layer: "color" };
  flipped = false;
  /** @type {View | null} Until it is moved, the picture fits its pane. */
  moved = null;
  /** @type {Point | null} */
  picked = null;
  /** The index of the difference that was last stepped to. */
  spot = -1;
  panes = element("div", { className: "panes" });
  slider = element("input", { type: "range", max: "1000", value: "500", ariaLabel: "Slider", oninput: () => this.draw() });
  counter = element("span", { className: "quiet counter" });
  readout = element("output", {});

  /** @param {HTMLElement} root @param {boolean} isNear */
  constructor(root, isNear) {
    this.root = root;
    /** Panes far from the screen hold no pixels, so that a long report opens quickly and stays small. */
    this.isNear = isNear;
    for (const image of root.querySelectorAll("img")) {
      this.sides[image.alt] = { ...this.sides[image.alt], [String(image.dataset.layer)]: image };
    }
    const pictures = Object.values(this.sides).map((layers) => layers.color);
    this.size = point((axis) => Math.max(...pictures.map((image) => (axis ? image.naturalHeight : image.naturalWidth))));
    /** @type {Point[]} */
    this.spots = JSON.parse(root.dataset.spots ?? "[]");
    this.chosen.layer = root.dataset.layer ?? "color";

    const tools = element("div", { className: "tools" });
    if (this.sides.expected) tools.append(this.choice("mode", { sides: "Side by side", slider: "Slider", flip: "Flip" }));
    tools.append(
      this.choice("layer", { color: "Colour", alpha: "Alpha" }),
      group(button("−", () => this.zoomBy(0.5), "Zoom out"), button("+", () => this.zoomBy(2), "Zoom in"), button("Fit", () => this.fit())),
    );
    const { worst } = root.dataset;
    if (worst) {
      const steps = [button("‹", () => this.step(-1), "Previous difference"), button("›", () => this.step(1), "Next difference")];
      tools.append(group(button("Worst pixel", () => this.visit(JSON.parse(worst))), ...steps), this.counter);
    }
    const key = element("p", { className: "key quiet", hidden: !worst },
      "Difference: ", element("i", { className: "same" }), " none; 1/255 ", element("i", { className: "ramp" }), " 255/255; ",
      element("i", { className: "ring" }), " round what is too small to see");
    this.panes.style.setProperty("--shape", String(clamp(this.size[0] / this.size[1], 1, 16 / 9)));
    root.replaceChildren(tools, this.panes, this.slider, this.readout, key, element("p", { className: "quiet help" }, HELP));
    this.layOut();
    new ResizeObserver(() => this.draw()).observe(this.panes);
    new IntersectionObserver((entries) => {
      this.isNear = entries[entries.length - 1].isIntersecting;
      this.draw();
    }, { rootMargin: "100% 0px" }).observe(root);
  }

  /** Buttons that set one field. Pressing Flip again flips. @param {"mode" | "layer"} field @param {Record<string, string>} labels */
  choice(field, labels) {
    /** @param {string} value */
    const choose = (value) => {
      if (value === "flip" && this.chosen.mode === "flip") this.flipped = !this.flipped;
      this.chosen[field] = value;
      this.layOut();
    };
    return group(...Object.entries(labels).map(([value, textContent]) => element("button", { textContent, value, onclick: () => choose(value) })));
  }

  layOut() {
    this.slider.hidden = this.chosen.mode !== "slider";
    const count = this.chosen.mode === "sides" ? Object.keys(this.sides).length : 1;
    const pane = () => element("figure", {}, element("figcaption", {}), this.canvas());
    this.panes.replaceChildren(...Array.from({ length: count }, pane));
    this.draw();
  }

  canvas() {
    const canvas = element("canvas", { tabIndex: 0, role: "application", ariaLabel: HELP, onkeydown: (event) => this.press(event) });
    /** @param {MouseEvent} event */
    const isOnLine = ({ offsetX }) =>
      this.chosen.mode === "slider" && Math.abs(offsetX - (canvas.clientWidth * this.slider.valueAsNumber) / 1000) <= GRIP;
    let drag = { zoom: 1, centre: this.size, from: [0, 0], movesLine: false, hasMoved: false };
    canvas.onpointerdown = (event) => {
      drag = { ...this.view(), from: [event.offsetX, event.offsetY], movesLine: isOnLine(event), hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      const way = [event.offsetX - drag.from[0], event.offsetY - drag.from[1]];
      drag.hasMoved ||= event.buttons !== 0 && Math.hypot(...way) > 4;
      if (!event.buttons) {
        canvas.style.cursor = isOnLine(event) ? "ew-resize" : "";
        this.describe(point((axis) => Math.floor(this.under(event)[axis])));
      } else if (drag.movesLine) {
        this.slider.valueAsNumber = (1000 * event.offsetX) / canvas.clientWidth;
        this.draw();
      } else if (drag.hasMoved) {
        this.show(drag.zoom, point((axis) => drag.centre[axis] - way[axis] / drag.zoom));
      }
    };
    canvas.onpointerleave = () => this.describe(this.picked);
    canvas.onclick = (event) => {
      if (drag.hasMoved) return;
      if (this.chosen.mode === "flip") this.flipped = !this.flipped;
      this.pick(this.under(event));
    };
    canvas.ondblclick = (event) => {
      if (this.chosen.mode !== "flip") this.zoomBy(4, this.under(event));
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(2 ** (-Math.sign(event.deltaY) / 2), this.under(event));
    };
    return canvas;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [arrow, zoomIn] = [ARROWS[event.key], () => this.zoomBy(2, this.picked)];
    /** @type {Record<string, () => void>} */
    const keys = { "+": zoomIn, "=": zoomIn, "-": () => this.zoomBy(0.5), 0: () => this.fit(), "[": () => this.step(-1), "]": () => this.step(1) };
    const action = arrow ? () => this.nudge(arrow, event.shiftKey) : keys[event.key];
    if (!action || event.metaKey || event.ctrlKey !== event.altKey) return;
    event.preventDefault();
    action();
  }

  /** Moves the picked pixel by one, or by a quarter of the pane. The view follows. @param {Point} way @param {boolean} isFar */
  nudge(way, isFar) {
    const [{ zoom, centre }, pane] = [this.view(), this.paneSize()];
    const from = (isFar ? null : this.picked) ?? centre;
    const to = point((axis) => Math.floor(from[axis] + way[axis] * (isFar ? Math.max(1, pane[axis] / 4 / zoom) : 1)));
    if (this.moved || isFar) this.show(zoom, point((axis) => to[axis] + 0.5));
    this.pick(to);
  }

  /** @returns {Point} */
  paneSize() {
    const canvas = this.panes.querySelector("canvas");
    return [canvas?.clientWidth ?? 0, canvas?.clientHeight ?? 0];
  }

  /** @returns {View} */
  view() {
    const [width, height] = this.paneSize();
    return this.moved ?? { zoom: Math.min(width / this.size[0], height / this.size[1]), centre: point((axis) => this.size[axis] / 2) };
  }

  /** @param {MouseEvent} event */
  under({ offsetX, offsetY }) {
    const [{ zoom, centre }, pane] = [this.view(), this.paneSize()];
    return point((axis) => centre[axis] + ([offsetX, offsetY][axis] - pane[axis] / 2) / zoom);
  }

  /** @param {number} zoom @param {Point} centre */
  show(zoom, centre) {
    this.moved = { zoom, centre: point((axis) => clamp(centre[axis], 0, this.size[axis])) };
    this.draw();
  }

  fit() {
    this.moved = null;
    this.draw();
  }

  /** @param {number} factor @param {Point | null} about */
  zoomBy(factor, about = null) {
    const { zoom, centre } = this.view();
    const [next, still] = [clamp(zoom * factor, 1 / 64, 2 * VALUES_ZOOM), about ?? centre];
    this.show(next, point((axis) => still[axis] + ((centre[axis] - still[axis]) * zoom) / next));
  }

  /** @param {Point} at */
  pick(at) {
    this.picked = point((axis) => clamp(Math.floor(at[axis]), 0, this.size[axis] - 1));
    this.describe(this.picked);
    this.draw();
  }

  /** Goes to the next difference or the previous one, at the zoom that was chosen if any was. @param {number} by */
  step(by) {
    if (!this.spots.length) return;
    this.spot = (Math.max(this.spot + by, -1) + this.spots.length) % this.spots.length;
    this.visit(this.spots[this.spot], this.moved?.zoom);
  }

  /** Goes to a pixel that differs, in a layer in which it does. @param {Point} pixel */
  visit(pixel, zoom = 1.25 * VALUES_ZOOM) {
    const [red, , blue] = read(this.sides.difference[this.chosen.layer], pixel);
    if (red === blue) this.chosen.layer = this.chosen.layer === "color" ? "alpha" : "color";
    this.show(zoom, point((axis) => pixel[axis] + 0.5));
    this.pick(pixel);
  }

  /** @param {Point | null} pixel */
  describe(pixel) {
    const parts = ["expected", "actual"].flatMap((side) => {
      const found = pixel && this.sides[side] && values(this.sides[side], pixel);
      return found ? [`${side} ${found.join(" ")}`] : [];
    });
    this.readout.replaceChildren(...[`(${pixel?.join(", ")})`, ...parts].flatMap((part, n) =>
      parts.length ? [n ? "   " : "", element("span", {}, part)] : []));
  }

  draw() {
    const { mode, layer } = this.chosen;
    for (const each of this.root.querySelectorAll("button")) {
      if (each.value) each.ariaPressed = String(each.value === mode || each.value === layer);
    }
    this.counter.textContent = `${this.spot < 0 ? "" : `${this.spot + 1} of `}${this.spots.length} marked`;
    // While the picture fits, a finger scrolls the page.
    this.panes.classList.toggle("moved", this.moved !== null);
    const [width, height] = this.isNear ? this.paneSize() : [0, 0];
    const shown = mode === "sides" ? Object.keys(this.sides) : [mode === "slider" || this.flipped ? "actual" : "expected"];
    this.panes.querySelectorAll("canvas").forEach((canvas, n) => {
      const hint = { slider: "expected on the left, actual on the right", flip: `${shown[n]} (click to flip)` }[mode];
      canvas.parentElement?.firstElementChild?.replaceChildren(hint ?? shown[n]);
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      if (!width) return;
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      context.scale(devicePixelRatio, devicePixelRatio);
      this.paint(context, shown[n]);
      if (mode === "slider") this.paintSlider(context);
    });
  }

  /** @param {CanvasRenderingContext2D} context */
  paintSlider(context) {
    const [width, height] = this.paneSize();
    const split = (width * this.slider.valueAsNumber) / 1000;
    context.save();
    context.beginPath();
    context.rect(0, 0, split, height);
    context.clip();
    context.clearRect(0, 0, width, height);
    this.paint(context, "expected");
    context.restore();
    context.fillStyle = BLUE;
    context.beginPath();
    context.rect(split - 1, 0, 2, height);
    context.roundRect(split - 6, height / 2 - 20, 12, 40, 6);
    context.fill();
  }

  /** @param {CanvasRenderingContext2D} context @param {string} side */
  paint(context, side) {
    const [{ zoom, centre }, pane, image] = [this.view(), this.paneSize(), this.sides[side][this.chosen.layer]];
    /** The middle of a pixel, in the pane. @param {Point} pixel */
    const place = (pixel) => point((axis) => pane[axis] / 2 + (pixel[axis] + 0.5 - centre[axis]) * zoom);
    context.imageSmoothingEnabled = zoom < 1;
    context.drawImage(image, ...place([-0.5, -0.5]), image.naturalWidth * zoom, image.naturalHeight * zoom);
    if (side === "difference") {
      markSpots(context, this.spots.map(place), zoom);
    } else if (zoom >= VALUES_ZOOM) {
      const [first, last] = [-1, 1].map((way) => point((axis) => Math.floor(centre[axis] + (way * pane[axis]) / 2 / zoom)));
      for (let y = first[1]; y <= last[1]; y++) {
        for (let x = first[0]; x <= last[0]; x++) {
          const found = values(this.sides[side], [x, y]);
          if (found) writeValues(context, found, read(image, [x, y]), place([x - 0.5, y - 0.5]), zoom);
        }
      }
    }
    if (this.picked) {
      const [[x, y], box] = [place(this.picked), Math.max(zoom, 9)];
      Object.assign(context, { strokeStyle: BLUE, lineWidth: zoom < VALUES_ZOOM ? 2 : 4 });
      context.strokeRect(x - box / 2, y - box / 2, box, box);
    }
  }
}

/**
 * Marks differences at a size that shows at any zoom.
 * @param {CanvasRenderingContext2D} context @param {Point[]} places @param {number} zoom
 */
function markSpots(context, places, zoom) {
  Object.assign(context, { strokeStyle: CYAN, fillStyle: CYAN, lineWidth: 1.5 });
  if (places.length > MOST_RINGS) {
    if (zoom < 2) for (const [x, y] of places) context.fillRect(x - 1, y - 1, 2, 2);
    return;
  }
  const [radius, ringed] = [7 + 0.71 * zoom, /** @type {Point[]} */ ([])];
  for (const [x, y] of places) {
    if (ringed.some((other) => Math.hypot(x - other[0], y - other[1]) < radius)) continue;
    ringed.push([x, y]);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.stroke();
  }
}

/**
 * Fills one pixel's square with its values.
 * @param {CanvasRenderingContext2D} context @param {string[]} found @param {Uint8ClampedArray} shown @param {Point} corner @param {number} zoom
 */
function writeValues(context, found, [red, green], [left, top], zoom) {
  const fillStyle = red + 2 * green > 384 ? "#000" : "#fff";
  Object.assign(context, { font: "11px ui-monospace, monospace", textBaseline: "top", strokeStyle: "#8888", lineWidth: 1, fillStyle });
  context.strokeRect(left, top, zoom, zoom);
  for (const [n, value] of found.entries()) context.fillText(`${"RGBA"[n]} ${value}`, left + 4, top + 5 + 13 * n, zoom - 8);
}

// Every viewer is laid out at once, so that the page does not shift under a link.
addEventListener("load", () => {
  for (const [n, root] of document.querySelectorAll(".viewer").entries()) new Viewer(/** @type {HTMLElement} */ (root), n < 4);
  document.querySelector(":target")?.scrollIntoView();
});
