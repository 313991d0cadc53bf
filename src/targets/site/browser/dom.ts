export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/** Children are nodes or plain text, never markup. A function among the attributes listens to the event of that name. */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function fill<Filled extends Element>(element: Filled, attributes: Attributes, children: Child[]): Filled {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

function nodesOf(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child ? [child] : [];
}

/** Replaces the children, and hands the focus on to the new element that has the focused one's id. */
export function redraw(parent: Element, ...children: Child[]): void {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.id : undefined;
  parent.replaceChildren(...nodesOf(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

export function joined(items: Child[], separator: string): Child[] {
  return items.filter(Boolean).flatMap((item, index) => (index === 0 ? [item] : [separator, item]));
}

/** Anything but a web address stays text. */
export function link(address: string, ...label: Child[]): HTMLElement {
  if (!/^https?:\/\//.test(address)) return html("span", {}, label);
  return html("a", { href: address, rel: "noreferrer" }, label);
}

export function code(text: string): HTMLElement {
  return html("code", {}, text);
}

/** Such a key is the browser's: Alt+Left is Back. */
export function isShortcut({ altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return altKey || ctrlKey || metaKey;
}
