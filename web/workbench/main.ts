// The page. Its address ends in #new for the start page, and in a piece of work's id for that, perhaps with /review.
import { show } from "../client/dom.ts";
import type { PageParts } from "../html.ts";
import { askToDownload } from "./dialog.ts";
import { type Dropped, titleOf } from "./dropping.ts";
import { Engine } from "./engine.ts";
import { startPage } from "./form.ts";
import { listWork, Work } from "./work.ts";
import { Workbench } from "./workbench.ts";

const parts: PageParts = JSON.parse(document.getElementById("parts")!.textContent!);
const engine = new Engine(parts, askToDownload);
/** The latest, which may be in no database. */
let open: Workbench | undefined;
/** Files that were dropped on a piece of work, and are to start another. */
let handed: Promise<Dropped> | undefined;

function benchOf(work: Work): Workbench {
  return new Workbench(work, engine, parts, (dropped) => [handed, location.hash] = [dropped, "#new"]);
}

async function route(): Promise<void> {
  // The database can be slow, and until it answers a file meant for the next page would go to this one.
  for (const left of document.body.children) left.setAttribute("inert", "");
  const kept = await listWork().catch(() => []);
  if (location.hash === "") history.replaceState(null, "", `#${kept[0]?.id ?? "new"}`);
  const [id] = location.hash.slice(1).split("/");
  const summary = kept.find((summary) => summary.id === id);
  // It may have been changed in another tab, or deleted.
  if (open?.work.id !== id || !(open.isUnsaved || (summary && open.work.knows(summary)))) {
    if (summary) open = benchOf(new Work(summary));
    else if (open?.work.id === id) open = undefined;
  }
  if (open?.work.id === id) return await open.show();

  const notice = id === "new" ? undefined : "That work is not in this browser. It may have been deleted.";
  const page = startPage(parts.formats, kept, async (input, options, monitor) => {
    const { snapshot, title = titleOf(input), names = {} } = await engine.call("open", monitor, input, options);
    const bench = open = benchOf(new Work({ id: crypto.randomUUID(), title, savedAt: 0, steps: [], at: -1 }));
    bench.work.add({ snapshot: snapshot.id, names, deed: "Found the topics.", topic: 0 }, snapshot, input);
    history.pushState(null, "", `#${bench.work.id}`);
    await bench.save();
    await bench.show();
  }, { dropped: handed, notice });
  handed = undefined;
  show(page, "Kedge");
  page.querySelector("h1")!.focus();
}

addEventListener("hashchange", route);
await route();
