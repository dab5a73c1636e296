// The whole product on raw text with real noise.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { mine, readInput } from "../../mod.ts";
import { tempFolder } from "../support/commands.ts";
import { ignore, note, SHARED } from "../support/shared.ts";

const fileOf = (path) => new File([Deno.readFileSync(path)], path);

Deno.test(`no kind of noise spoils the topics of news stories${note}`, { ignore }, async () => {
  const script = join(SHARED, "noise.mjs");
  const { purity } = await import(pathToFileURL(script).href);
  using folder = tempFolder({});
  const args = ["run", "-q", "-A", "--no-config", Deno.realPathSync(script), "write", folder.path];
  await new Deno.Command(Deno.execPath(), { args }).output();
  const names = [...Deno.readDirSync(folder.path)].map(({ name }) => name);
  assert.ok(names.length >= 9);
  for (const name of names) {
    const { request } = await readInput(fileOf(join(folder.path, name)));
    const { documents } = await mine({ ...request, topics: 5, backend: "cpu", include: ["documents"] });
    assert.ok(purity(documents) >= (name === "clean.csv" ? 0.9 : 0.86), `${name}: ${purity(documents)}`);
  }
});

Deno.test(
  `no handle heads a topic of tweets, and no topic of reviews is a second form of love${note}`,
  { ignore },
  async () => {
    const headsOf = async (path) => {
      const { request } = await readInput(fileOf(join(SHARED, "corpora/support", path)));
      return (await mine({ ...request, backend: "cpu", words: 5 })).topics.flatMap(({ words }) =>
        words.map(({ word }) => word)
      );
    };
    assert.deepEqual(
      (await headsOf("airline.csv.gz")).filter((word) => /usairways|americanair|southwestair|virginamerica/.test(word)),
      [],
    );
    assert.deepEqual([...new Set((await headsOf("alexa.tsv.gz")).filter((word) => /^lov\w+$/.test(word)))], ["love"]);
  },
);
