// Any chart as an SVG or a PNG file. Most charts are HTML, so that they can be read aloud and reflow, and the picture is
// drawn from what the browser has laid out. It has only shapes and text, which every program that opens SVG can show.
import { button, html, svg } from "./dom.ts";
import { fileStem, saveFile } from "./downloads.ts";

const MARGIN = 24;
/** As `.pictured` has it. These all have the same widths, so a line that fits here fits wherever the file is opened. */
const FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif";
/** A PNG has two pixels for each of the page's, up to the most that every browser's canvas takes. */
const PIXELS = { scale: 2, side: 16_000, area: 2 ** 26 };
const PAINTS = ["fill", "stroke"];
const STYLES = [
  "fill-opacity",
  "stroke-opacity",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "font-size",
  "font-weight",
  "text-anchor",
];

export function pictureButtons(title: () => string, chart: Element): HTMLElement {
  const save = async (format: "svg" | "png"): Promise<void> => {
    const picture = draw(title(), chart);
    const text = new XMLSerializer().serializeToString(picture);
    saveFile(
      `${fileStem(`${title()} `).replace(/-$/, "")}.${format}`,
      format === "svg" ? new Blob([text]) : await toPng(text),
    );
  };
  const buttons = (["svg", "png"] as const).map((format) =>
    button(format.toUpperCase(), () => save(format), { class: "quiet" })
  );
  return html(
    "span",
    { class: "pictures", role: "group", "aria-label": `Download the picture: ${title()}` },
    ...buttons,
  );
}

function draw(title: string, chart: Element): SVGElement {
  // The class shows all that is scrolled away or cut, in the colours for paper, and at one width on every screen.
  const [{ scrollX, scrollY }, heading] = [globalThis, html("p", { class: "heading" }, title)];
  chart.prepend(heading);
  chart.classList.add("pictured");
  const box = chart.getBoundingClientRect();
  const shapes = shapesOf(chart, painter());
  const [width, height] = [Math.max(box.width, chart.scrollWidth), box.height].map((side) =>
    Math.ceil(side + 2 * MARGIN)
  );
  chart.classList.remove("pictured");
  heading.remove();
  scrollTo(scrollX, scrollY);
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    svg("title", {}, legible(title)),
    svg("rect", { width, height, fill: "#fff" }),
    svg("g", { transform: `translate(${MARGIN - box.left} ${MARGIN - box.top})` }, ...shapes),
  );
}

/** Gives a colour as plain hexadecimal, or nothing for one that cannot be seen. */
type Paint = (colour: string) => string | undefined;

function painter(): Paint {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  const known = new Map<string, string | undefined>([["none", undefined]]);
  return (colour) => {
    if (known.has(colour)) return known.get(colour);
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    const onWhite = [red, green, blue].map((part) =>
      Math.round(255 + (part - 255) * alpha / 255).toString(16).padStart(2, "0")
    );
    return known.set(colour, alpha === 0 ? undefined : `#${onWhite.join("")}`).get(colour);
  };
}

function shapesOf(element: Element, paint: Paint): SVGElement[] {
  const style = getComputedStyle(element);
  if (style.display === "none") return [];
  if (element instanceof SVGSVGElement) return [copyDrawing(element, paint)];
  const box = element.getBoundingClientRect();
  const marks = ["::before", "::after"].map((name) => getComputedStyle(element, name)).filter(({ position }) =>
    position === "absolute"
  );
  return [
    ...boxShapes(box, style, paint),
    ...marks.flatMap((mark) => {
      const [left, top, width, height] = [mark.left, mark.top, mark.width, mark.height].map(parseFloat);
      return boxShapes(
        new DOMRect(box.left + left, box.top + top - (mark.translate === "none" ? 0 : height / 2), width, height),
        mark,
        paint,
      );
    }),
    ...[...element.childNodes].flatMap((child) =>
      child instanceof Element ? shapesOf(child, paint) : child instanceof Text ? textShapes(child, style, paint) : []
    ),
  ];
}

function boxShapes({ x, y, width, height }: DOMRect, style: CSSStyleDeclaration, paint: Paint): SVGElement[] {
  const fill = paint(style.backgroundColor);
  const rx = Math.min(parseFloat(style.borderTopLeftRadius), height / 2);
  const sides = { top: [x, y, width, 0], bottom: [x, y + height, width, 0], left: [x, y, 0, height] };
  const lines = Object.entries(sides).flatMap(([side, [x1, y1, across, down]]) => {
    const stroke = parseFloat(style.getPropertyValue(`border-${side}-width`)) > 0 &&
      paint(style.getPropertyValue(`border-${side}-color`));
    return stroke ? svg("line", { x1, y1, x2: x1 + across, y2: y1 + down, stroke }) : [];
  });
  return [...fill ? [svg("rect", { x, y, width, height, rx, fill, opacity: style.opacity })] : [], ...lines];
}

/** A line of text for each that the browser has made. */
function textShapes(node: Text, style: CSSStyleDeclaration, paint: Paint): SVGElement[] {
  const range = new Range();
  const lines: { text: string; left: number; middle: number }[] = [];
  for (const { 0: letter, index } of node.data.matchAll(/./gsu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const { left, top, height } = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (!line || top > line.middle) lines.push({ text: letter, left, middle: top + height / 2 });
    else [line.text, line.left] = [line.text + letter, Math.min(line.left, left)];
  }
  const size = parseFloat(style.fontSize);
  const font = {
    "font-size": size,
    "font-weight": style.fontWeight,
    fill: paint(style.color),
    "xml:space": "preserve",
  };
  return lines.map(({ text, left, middle }) =>
    svg("text", { x: left, y: middle + 0.35 * size, ...font }, legible(text))
  );
}

/** A drawing that is stretched has its points moved, since few programs keep a stretched line's width. */
function copyDrawing(drawing: SVGSVGElement, paint: Paint): SVGElement {
  const { a, d, e, f } = drawing.getScreenCTM()!;
  const isStretched = drawing.getAttribute("preserveAspectRatio") === "none";
  const copy = svg(
    "g",
    { transform: isStretched ? undefined : `matrix(${a} 0 0 ${d} ${e} ${f})` },
    ...[...drawing.children].map((child) => child.cloneNode(true)),
  );
  const copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((original, at) => {
    const [style, own] = [getComputedStyle(original), copies[at]];
    for (const name of PAINTS) own.setAttribute(name, paint(style.getPropertyValue(name)) ?? "none");
    for (const name of STYLES) own.setAttribute(name, style.getPropertyValue(name));
    own.removeAttribute("style");
    if (isStretched) {
      own.setAttribute(
        "d",
        own.getAttribute("d")!.replace(/([\d.-]+),([\d.-]+)/g, (_, x, y) => `${a * x + e},${d * y + f}`),
      );
    }
  });
  return copy;
}

/** XML has no way to write most control characters. */
function legible(text: string): string {
  return text.toWellFormed().replace(/\p{Cc}/gu, " ");
}

async function toPng(source: string): Promise<Blob> {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(PIXELS.scale, PIXELS.side / Math.max(width, height), Math.sqrt(PIXELS.area / width / height));
  const canvas = new OffscreenCanvas(scale * width, scale * height);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  return await canvas.convertToBlob();
}
