// The only way that elements are made. Strings become text nodes, so a note can never become markup.

const SVG = "http://www.w3.org/2000/svg";

/** `h("a.quiet", { href, onclick }, "text", child)`. Attributes are optional, and falsy children are dropped. */
export const h = (selector, ...rest) => build((tag) => document.createElement(tag), selector, rest);
export const svg = (selector, ...rest) => build((tag) => document.createElementNS(SVG, tag), selector, rest);

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style")
      Object.assign(element.style, value); // The content policy forbids the attribute.
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes.filter(Boolean));
  return fill(element, rest);
}
