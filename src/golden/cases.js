// Getting round a report: the search, the next and the previous case, and copying a command.

const search = /** @type {HTMLInputElement} */ (document.querySelector("nav input"));
const [bar, previous, next, place] = ["nav", "#previous", "#next", "#place"].map(
  (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
);

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const shown = () => all(".case:not([hidden])");

/** The index of the case being read: the one with the focus if that is in view, or else the one under the bar. */
function current() {
  const [cases, top] = [shown(), bar.getBoundingClientRect().bottom];
  const focused = cases.findIndex((each) => each.contains(document.activeElement));
  const box = cases[focused]?.getBoundingClientRect();
  if (box && box.bottom > top && box.top < innerHeight) return focused;
  return cases.findLastIndex((each) => each.getBoundingClientRect().top < top + 40);
}

function tellPlace() {
  const [index, count] = [current(), shown().length];
  place.textContent = index < 0 ? `${count} to review` : `${index + 1} of ${count}`;
}

/** @param {number} by */
function step(by) {
  const target = shown()[current() + by];
  if (!target) return;
  history.replaceState(null, "", `#${target.id}`);
  target.focus({ preventScroll: true });
  target.scrollIntoView();
  tellPlace();
}

/** Where the clipboard is closed to the page, as over plain HTTP, the text is left selected. @param {HTMLElement} button */
async function copy(button) {
  const code = /** @type {HTMLElement} */ (button.previousElementSibling);
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    getSelection()?.selectAllChildren(code);
    button.textContent = "Selected";
  }
  setTimeout(() => button.replaceChildren("Copy"), 1500);
}

search.oninput = () => {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const each of all("[data-search]")) {
    each.hidden = !words.every((word) => each.dataset.search?.toLowerCase().includes(word));
  }
  tellPlace();
};
search.addEventListener("keydown", ({ key }) => {
  if (key === "Enter") step(1);
});
for (const [button, by] of /** @type {const} */ ([[previous, -1], [next, 1]])) {
  // The focus must stay in the case, which near the page's end cannot be told by its place.
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = () => step(by);
}
for (const button of all(".command button")) button.onclick = () => copy(button);

addEventListener("keydown", (event) => {
  const action = { j: () => step(1), k: () => step(-1), "/": () => search.select() }[event.key];
  if (!action || event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("scroll", tellPlace);
addEventListener("focusin", tellPlace);
tellPlace();
