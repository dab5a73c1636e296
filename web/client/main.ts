import type { Embedded, Report } from "../html.ts";
import { unpackDocuments } from "../shared_names.ts";
import { inputForm } from "./form.ts";
import type { Order } from "./service.ts";
import { State } from "./state.ts";
import { type Edit, refit } from "./steering/refit.ts";
import { openSeedDialog } from "./steering/seed_dialog.ts";
import { type Steering, viewer } from "./viewer.ts";

/** Each earlier fit is held whole, so that going back needs no request. */
const MAX_UNDO = 10;

function show(page: HTMLElement, title: string, focused?: string): void {
  document.title = title;
  document.body.replaceChildren(page);
  scrollTo(0, 0);
  if (focused) page.querySelector<HTMLElement>(focused)!.focus({ preventScroll: true });
}

function describeEdit({ names }: State, { replaced, seeds }: Edit): string {
  const [first, second] = replaced.map((topic) => `“${names[topic]}”`);
  if (!seeds) return `Removed the seeds of ${first}.`;
  const name = `“${seeds.name}”`;
  return second
    ? `Merged ${first} and ${second} into ${name}.`
    : first
    ? `Refitted with seeds for ${name}.`
    : `Added ${name}.`;
}

/** Shows the service's fits of one input, and keeps the earlier ones. */
function steer({ title, result }: Report, order: Order, back: () => void): void {
  const earlier: State[] = [];
  function showFit(state: State, news?: string): void {
    const steering: Steering = {
      back,
      news,
      undo: earlier.length > 0 ? () => showFit(earlier.pop()!, "Went back to the fit before.") : undefined,
      edit: (action) =>
        openSeedDialog(state, action, async (edit, watch) => {
          const { state: next, lostNames } = await refit(state, edit, order, watch);
          if (earlier.push(state) > MAX_UNDO) earlier.shift();
          const lost = lostNames.map((name) => ` No topic is now like “${name}”; give it seeds to keep it.`);
          showFit(next, describeEdit(state, edit) + lost.join(""));
        }),
    };
    show(viewer(title, state, steering), `${title} · Kedge`, news ? ".news" : "h1");
  }
  showFit(new State(result));
}

const embedded = document.getElementById("report")?.textContent;
if (embedded) {
  const { title, result, packed }: Embedded = JSON.parse(embedded);
  if (packed) result.documents = unpackDocuments(packed);
  show(viewer(title, new State(result)), `${title} · Kedge`);
} else {
  const form = inputForm((report, order) => steer(report, order, () => show(form, "Kedge", "h1")));
  show(form, "Kedge");
}
