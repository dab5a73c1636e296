type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

/** Strings become text nodes and attribute values, never markup. That is all that keeps a user's text plain. */
function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child) => child !== false && child !== null && child !== undefined));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: Child, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const made = html("button", { type: "button", ...attributes }, label);
  made.onclick = onClick;
  return made;
}

export function field(label: string, control: HTMLElement): HTMLElement {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/** Sets a variable of the style sheet. The page's policy allows no style attributes. */
export function styled<Made extends HTMLElement | SVGElement>(element: Made, variables: Record<string, number>): Made {
  for (const [name, value] of Object.entries(variables)) element.style.setProperty(`--${name}`, String(value));
  return element;
}

/** Steps of the golden angle keep neighbouring topics' colours apart. */
export function tinted<Made extends HTMLElement | SVGElement>(element: Made, topic: number): Made {
  element.classList.add("tinted");
  return styled(element, { hue: (215 + 137.508 * topic) % 360 });
}

export function percent(share: number): string {
  if (share < 0.00005) return "0%";
  return `${(100 * share).toFixed(share < 0.0095 ? 2 : share < 0.095 ? 1 : 0)}%`;
}

export const figure = (count: number): string => count.toLocaleString("en");

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function brand(): HTMLElement {
  const shape = [svg("circle", { cx: 12, cy: 5, r: 2.5 }), svg("path", { d: "M12 8v13M8 11h8M4 14a8 7 0 0 0 16 0" })];
  return html(
    "span",
    { class: "brand" },
    svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, ...shape),
    "Kedge",
  );
}

export function show(page: HTMLElement, title: string): void {
  document.title = title;
  document.body.replaceChildren(page);
  scrollTo(0, 0);
}

/** Makes a change to the page. The focus, and what is being typed, go to the element that takes the place of theirs. */
export function keepingFocus(change: () => void): void {
  const keyOf = (one: HTMLElement): unknown => one.dataset.key ?? one.ariaLabel ?? one.textContent;
  const held = document.activeElement as HTMLInputElement;
  const { value, selectionStart: start, selectionEnd: end } = held;
  change();
  if (held === document.body || held === document.activeElement) return;
  const heir = held.isConnected
    ? held
    : [...document.querySelectorAll<HTMLInputElement>(held.tagName)].find((one) => keyOf(one) === keyOf(held));
  heir?.focus({ preventScroll: true });
  if (heir && typeof start === "number") Object.assign(heir, { value }).setSelectionRange(start, end);
}

export function goTo(card: HTMLElement): void {
  card.focus({ preventScroll: true });
  card.scrollIntoView();
}

/** Scrolls only if the element's top is out of sight, as on a narrow screen. The focus stays where it is. */
export function reveal(element: HTMLElement): void {
  const { top } = element.getBoundingClientRect();
  if (top < -1 || top > 0.7 * innerHeight) {
    element.scrollIntoView({ block: element.offsetHeight < innerHeight ? "nearest" : "start" });
  }
}
