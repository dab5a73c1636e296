import assert from "node:assert/strict";
import { join } from "node:path";
import { editModel, infer, loadModel, mine, saveModel } from "../../mod.ts";
import { ROOT, runDeno, runInfer, tempFolder } from "../support/commands.ts";
import { assertClose, range, total } from "../support/numbers.ts";
import { between, fc, forAll, seeded } from "../support/random.ts";
import { documentsOn, textOn } from "../support/subjects.ts";

const random = seeded(1);
const fitted = await mine({
  documents: documentsOn(random, range(5), 300),
  topics: 6,
  backend: "cpu",
  include: ["model"],
});
const model = loadModel(fitted.model);
const documents = range(20, (at) => `${textOn(random, at % 5, 20)} ${textOn(random, at % 3, at)}`);
const before = (await infer({ model, documents })).documents;
const fixture = (version) => Deno.readFileSync(join(ROOT, `fixtures/version-${version}.kedge`));

Deno.test("after any merges, a merged share is the sum, and every other has the same bits", () =>
  forAll([fc.array(fc.tuple(between(0, 5), between(0, 5)), { minLength: 1, maxLength: 4 })], async (pairs) => {
    let [edited, groups] = [model, range(6, (topic) => [topic])];
    for (const pair of pairs) {
      const [low, high] = pair.map((id) => id % groups.length).sort();
      if (low === high) continue;
      edited = loadModel(saveModel(editModel(edited, { merge: [[high, low]] })));
      groups = groups.with(low, [...groups[low], ...groups[high]].sort()).toSpliced(high, 1);
    }
    const summed = (values) => groups.map((group) => group.reduce((sum, topic) => sum + values[topic], 0));
    assert.deepEqual(edited.names, groups.map(([lowest]) => model.names[lowest]));
    assert.deepEqual(edited.prevalence, summed(model.prevalence).map((share) => Math.min(share, 1)));
    assert.deepEqual(
      (await infer({ model: edited, documents })).documents.map(({ topics, fit }) => [topics, fit]),
      before.map(({ topics, fit }) => [summed(topics), fit]),
    );
    // A word is as likely as it was, over all topics.
    const chanceOf = ({ weights, prevalence }, word) =>
      total(prevalence.map((share, topic) => share * weights[word * prevalence.length + topic]));
    assertClose(range(50, (word) => chanceOf(edited, word)), range(50, (word) => chanceOf(model, word)), 1e-8);
  }, 15));

Deno.test("ids are those from before the edit, and the model that is given stays as it was", () => {
  const edited = editModel(model, { merge: [[1, 3], [4, 3]], rename: { 4: " Money ", 5: model.names[0], 0: "Pets" } });
  assert.deepEqual(edited.names, ["Pets", "Money", model.names[2], model.names[0]]);
  assert.deepEqual(edited.parts.topics, [0, 1, 2, 1, 1, 3]);
  assert.deepEqual([model, loadModel(saveModel(edited))], [loadModel(fitted.model), edited]);
});

Deno.test("a wrong id, a name that is taken or empty, and edits of another form are refused", () => {
  for (
    const [edits, message] of [
      [{ merge: [[1, 6]] }, /`merge` holds the id 6, wanted one from 0 to 5/],
      [{ merge: [[1.5, 2]] }, /the id 1.5/],
      [{ merge: [[2, 2]] }, /two or more different ids/],
      [{ rename: { "-1": "a" } }, /`rename` holds the id "-1"/],
      [{ rename: { 1: " " } }, /one line of 1 to 200/],
      [{ rename: { 1: "a\nb" } }, /one line of 1 to 200/],
      [{ rename: { 1: model.names[4].toUpperCase() } }, /leaves topics 1 and 4 both called/],
      [{ rename: { 1: "é", 2: "e\u0301" } }, /leaves topics 1 and 2 both called/],
      [{ rename: { 1: "a", 2: "b" }, merge: [[1, 2]] }, /calls one topic both "a" and "b"/],
      [{ merge: [1, 2] }, /edits of another form/],
      [{ names: {} }, /edits of another form/],
    ]
  ) assert.throws(() => editModel(model, edits), { name: "KedgeError", message });
});

Deno.test("models of earlier versions are edited, and read text as they did", async () => {
  const documents = ["puppies loans", "a puppy's leash and the bank in New York"];
  for (const version of [1, 2]) {
    const edited = saveModel(editModel(fixture(version), { merge: [[1, 2]], rename: { 0: "First" } }));
    const [was, is] = [await infer({ model: fixture(version), documents }), await infer({ model: edited, documents })];
    assert.equal(is.topics[0].name, "First");
    assert.deepEqual(
      is.documents.map(({ topics }) => topics),
      was.documents.map(({ topics }) => topics && [topics[0], topics[1] + topics[2]]),
    );
  }
});

Deno.test("a version 3 file opens, whole, with its names, its merge and its history", async () => {
  const model = loadModel(fixture(3));
  assert.deepEqual([model.names, model.parts.topics], [["Pets", "Money and the city"], [0, 1, 1]]);
  assert.deepEqual([model.history.spread.length, loadModel(saveModel(model))], [model.vocabulary.length, model]);
  const { documents } = await infer({
    model,
    documents: ["Puppies and kittens at the vet", "loans, taxis and the mayor's debt"],
  });
  assert.deepEqual(documents.map(({ topic }) => topic), [0, 1]);
  // A change to the score would misread the scores that files keep.
  assert.deepEqual(documents.map(({ fit }) => fit), [0.694, 0.07]);
});

Deno.test("parts or a history that do not agree with the model are refused", () => {
  const merged = editModel(model, { merge: [[0, 1]] }), { parts, history } = merged;
  for (
    const [changed, message] of [
      [{ parts: { ...parts, topics: parts.topics.with(2, 0) } }, /its parts do not make 5 topics/],
      [{ parts: { ...parts, topics: parts.topics.with(5, 9) } }, /its parts do not make 5 topics/],
      [{ parts: { ...parts, weights: merged.weights } }, /weights for/],
      [{ history: { ...history, spread: [1] } }, /its history has 1 count/],
      [{ history: { ...history, tokens: 0 } }, /history\.tokens/],
      [{ history: { ...history, scores: [[0, 1]] } }, /history\.scores/],
      [{ origins: [] }, /0 origins for 5 topics/],
    ]
  ) assert.throws(() => saveModel({ ...merged, ...changed }), { code: "invalid-model", message });
});

Deno.test("the command edits a file in its place, lists the topics, and leaves the file alone on a wrong call", async () => {
  using folder = tempFolder({ m: fixture(2), "a.txt": "cat dog\nbank loan\n" });
  const edit = (...args) =>
    runDeno(["task", "-q", "-c", join(ROOT, "deno.json"), "edit", "--model", "m", ...args], { cwd: folder.path });
  const wrong = [
    [["--rename", "0=a"], /Found no file for --save/],
    [["--rename", "a", "--save", "m"], /--rename is "a", wanted a topic's id and its name/],
    [["--rename", "0=My", "pets", "--save", "m"], /Found "pets".*in quotes/],
    [["--merge", "0,3", "--save", "m"], /--merge holds the id 3, wanted one from 0 to 2/],
  ];
  await Promise.all(wrong.map(async ([args, message]) => {
    const { code, stderr } = await edit(...args);
    assert.deepEqual([code, message.test(stderr)], [2, true], stderr);
  }));
  assert.deepEqual(Deno.readFileSync(join(folder.path, "m")), fixture(2));
  const { stdout } = await edit("--rename", "0=a=b, c", "--rename", "2=Rest", "--merge", "1, 2", "--save", "m");
  assert.match(stdout, /^0 {2}a=b, c +\d+\.\d% {2}\w+, .*\n1 {2}Rest +\d+\.\d% {2}\w+, .*\n$/);
  assert.match((await runInfer(["--model", "m", "a.txt"], { cwd: folder.path })).stdout, /,Rest,/);
});
