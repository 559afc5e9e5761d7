// Whatever a visitor or the server says goes into the page as text, never as HTML.
export const byId = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(label, action) {
  const element = Object.assign(make("button", "", label), { type: "button" });
  element.addEventListener("click", action);
  return element;
}

export function saveAs(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces));
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
