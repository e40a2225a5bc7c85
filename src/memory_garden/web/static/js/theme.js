// Light or dark. The choice belongs to this browser, not to the garden.

export const theme = () => localStorage.getItem("theme") ?? "auto";

export function applyTheme(choice = theme()) {
  localStorage.setItem("theme", choice);
  document.documentElement.dataset.theme = choice;
}
