// Where the user is on a page, and what they have typed there. A redraw must lose neither.

const main = document.querySelector("main");

main.addEventListener("input", ({ target }) => (target.dataset.typed = ""));

export function startAtTop() {
  main.style.minHeight = "";
  (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
  main.querySelector("[data-start]")?.scrollIntoView();
}

/** Holds the scroll position through a redraw, and returns what restores the focus and all unsaved typing. */
export function markPlace() {
  const focused = successor(document.activeElement);
  const unsaved = [...main.querySelectorAll("[data-typed]:not(form[aria-busy] *)")].map((old) => [old, successor(old)]);
  main.style.minHeight = `${scrollY + innerHeight - main.offsetTop}px`;
  return () => {
    for (const [{ value, checked }, find] of unsaved) {
      const control = find();
      if (!control) continue;
      Object.assign(control, { value, checked }).dataset.typed = "";
      control.closest("details")?.setAttribute("open", "");
    }
    focused()?.focus({ preventScroll: true });
  };
}

/** Returns what finds the same control after the redraw. `data-about` tells alike controls of two cards apart. */
function successor(element) {
  const name = (each) =>
    `${each.closest("[data-about]")?.dataset.about} ${each.ariaLabel ?? (each.name || each.textContent)}`;
  const wanted = name(element);
  const alike = () => [...main.querySelectorAll(element.localName)].filter((each) => name(each) === wanted);
  const index = alike().indexOf(element);
  return () => alike()[index];
}
