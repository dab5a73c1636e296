// The page. Its address ends in #new for the start page, and in a piece of work's id for that.
import { show } from "../client/dom.ts";
import type { PageParts } from "../html.ts";
import { Workbench } from "./workbench.ts";
import { titleOf } from "./dropping.ts";
import { Engine } from "./engine.ts";
import { startPage } from "./form.ts";
import { listWork, Work } from "./work.ts";

const parts: PageParts = JSON.parse(document.getElementById("parts")!.textContent!);
const engine = new Engine(parts);
/** The latest, which may be in no database. */
let open: { id: string; bench: Workbench } | undefined;

/** Leaving a name ends its renaming, and so keeps it. */
const endRenaming = (): void => (document.activeElement as HTMLElement | null)?.blur();

async function route(): Promise<void> {
  endRenaming();
  // The database can be slow, and until it answers a file meant for the next page would go to this one.
  for (const left of document.body.children) left.setAttribute("inert", "");
  const kept = await listWork().catch(() => []);
  if (location.hash === "") history.replaceState(null, "", `#${kept[0]?.id ?? "new"}`);
  const id = location.hash.slice(1);
  const work = id !== open?.id && kept.some((summary) => summary.id === id) && await Work.open(id);
  if (work) open = { id, bench: new Workbench(work, engine, parts) };
  if (open?.id === id) return await open.bench.draw();

  const page = startPage(parts.formats, kept, async (input, options, monitor) => {
    const outcome = await engine.call("open", monitor, input, options);
    const work = Work.start(outcome.title ?? titleOf(input));
    work.add(outcome, "Found the topics.", 0, input);
    open = { id: work.id, bench: new Workbench(work, engine, parts) };
    history.pushState(null, "", `#${work.id}`);
    await open.bench.start();
  });
  show(page, "Kedge");
  page.querySelector("h1")!.focus();
}

addEventListener("hashchange", route);
addEventListener("pagehide", endRenaming);
await route();
