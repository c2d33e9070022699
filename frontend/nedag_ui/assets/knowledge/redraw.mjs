/* Updates part of the page in place, so that a redraw takes neither the focus nor a click. */

const HANDLERS = ["onclick", "onchange", "onsubmit"];

/** Make `parent` look as if it held `children`. */
export function redraw(parent, children) {
  const old = [...parent.childNodes];
  const fresh = children.flat().filter(Boolean);
  fresh.forEach((next, index) => {
    if (!old[index]) parent.append(next);
    else if (old[index].nodeName !== next.nodeName) old[index].replaceWith(next);
    else if (next.nodeType === Node.TEXT_NODE) old[index].data = next.data;
    else update(old[index], next);
  });
  for (const extra of old.slice(fresh.length)) extra.remove();
}

function update(element, next) {
  // Read these first: a drop-down loses its value once its options have moved.
  const { value, checked } = next;
  const typing =
    element === document.activeElement &&
    element.defaultValue === next.defaultValue &&
    next.type === "text";
  for (const name of element.getAttributeNames())
    if (!next.hasAttribute(name)) element.removeAttribute(name);
  for (const { name, value: text } of next.attributes)
    if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  for (const name of HANDLERS) element[name] = next[name];
  redraw(element, [...next.childNodes]);
  if (next.matches("input, select") && !typing) Object.assign(element, { value, checked });
}
