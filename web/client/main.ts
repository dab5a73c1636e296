import type { Report } from "../html.ts";
import { inputForm } from "./form.ts";
import { viewer } from "./viewer.ts";

function show(page: HTMLElement, title: string, takesFocus = true): void {
  document.title = title;
  document.body.replaceChildren(page);
  scrollTo(0, 0);
  if (takesFocus) page.querySelector("h1")!.focus({ preventScroll: true });
}

const embedded = document.getElementById("report")?.textContent;
if (embedded) {
  const report: Report = JSON.parse(embedded);
  show(viewer(report), `${report.title} · Kedge`, false);
} else {
  const form = inputForm((report) => show(viewer(report, () => show(form, "Kedge")), `${report.title} · Kedge`));
  show(form, "Kedge", false);
}
