// Whatever a visitor or the server says goes into the page as text, never as HTML.
export const byId = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(label, action) {
  const element = make("button", "", label);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

export function saveAs(name, pieces) {
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob(pieces));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// Turns off every control, since the link does not work.
export function shut(reason) {
  byId("alert").textContent = reason;
  byId("alert").hidden = false;
  byId("link").textContent = "";
  for (const controls of document.querySelectorAll("fieldset")) controls.disabled = true;
}

export const isShut = () => !byId("alert").hidden;
