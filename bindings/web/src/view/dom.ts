// Builds elements. Strings only ever become text nodes or attribute values.

type Attributes = Record<string, string | number>;
type Child = Node | string;

function fill<Made extends Element>(made: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

export function html(tag: string, attributes: Attributes = {}, ...children: Child[]): HTMLElement {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The second half of a double click is ignored, since it lands on whatever the first half has put there. */
export function button(attributes: Attributes, press: () => void, ...children: Child[]): HTMLElement {
  const made = html("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", ({ detail }) => detail > 1 || press());
  return made;
}

/** The element of `index.html` that has this id. */
export function part<Kind extends HTMLElement = HTMLInputElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Leaves the same text alone, so that a screen reader does not say it again. */
export function say(id: string, text: string): void {
  if (part(id).textContent !== text) part(id).textContent = text;
}

/** Hides a part. If it has the keyboard's focus, that goes to the headline and not to the top of the page. */
export function showIf(id: string, isShown: boolean): void {
  if (!isShown && part(id).contains(document.activeElement)) part("headline").focus({ preventScroll: true });
  part(id).hidden = !isShown;
}

/** A control that is off stays in the keyboard's reach, which `disabled` would lose. */
export function enableIf(id: string, isOn: boolean): void {
  part(id).ariaDisabled = `${!isOn}`;
}

/**
 * Replaces only the children that differ, so that a search's reports disturb neither a click nor the keyboard. Buttons
 * that read alike but act differently must therefore differ in a `data-` attribute.
 */
export function refill(id: string, ...children: Element[]): void {
  const parent = part(id);
  const buttons = (): HTMLElement[] => [...parent.querySelectorAll("button")];
  const focused = buttons().findIndex((made) => made === document.activeElement);
  children.forEach((child, at) => {
    const old = parent.children[at];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastElementChild!.remove();
  if (focused >= 0) (buttons()[focused] ?? part("headline")).focus({ preventScroll: true });
}
