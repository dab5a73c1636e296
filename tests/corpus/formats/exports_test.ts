// Chats, transcripts and references.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { HIGHEST_LIMITS } from "../../../core/limits.ts";
import { readFiles } from "../../../corpus/input.ts";
import { KedgeError, mine, readInput } from "../../../mod.ts";
import { assertRefused, bytesOf, documentsIn, fileOf, listed, sentences } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import { forAllOrRefused, randoms, seeded } from "../../support/random.ts";
import { runtime } from "../../support/runtime.ts";
import { folderOf, messagesOf, textsOf, zipOf } from "./saving.ts";

const json = (value) => JSON.stringify(value, null, 1);
const escaped = (text) => Buffer.from(text).toString("latin1");
const slack = (ts, fields) => ({ type: "message", user: "U1", ts: `${1735725600 + ts}.000100`, ...fields });

const SAMPLES = {
  whatsapp: [
    "chat.txt",
    `13/01/2025, 09:00 - Messages are end-to-end encrypted.
13/01/2025, 09:01 - Ann changed the subject to "Pets: all of them"
13/01/2025, 09:02 - Ann: My cat: it bites
and scratches

[1/2/25, 10:00:00] Bo: pasted
13/01/2025, 09:03 - +44 20 7946 0000: <Media omitted>
13/01/2025, 09:04 - Bo: IMG-20250113-WA0001.jpg (file attached)
the dog <This message was edited>
14/01/2025, 09:05 - Bo: This message was deleted
`,
  ],
  telegram: [
    "result.json",
    json({
      name: "Pets",
      type: "private_group",
      messages: [
        { id: 1, type: "service", date: "2025-01-01T09:00:00", actor: "Ann", action: "create_group", text: "" },
        {
          id: 2,
          type: "message",
          date: "2025-01-01T10:00:00",
          from: "Ann",
          text: ["my ", { type: "bold", text: "cat" }],
        },
        { id: 3, type: "message", date: "2025-01-02T10:00:00", from: null, from_id: "user7", text: "a dog" },
        { id: 4, type: "message", date: "2025-01-02T11:00:00", from: "Ann", photo: "photos/a.jpg", text: "" },
      ],
    }),
  ],
  slack: [
    "2025-01-01.json",
    json([
      slack(0, { subtype: "channel_join", text: "<@U1> has joined the channel" }),
      slack(1, { text: "<@U2> cats &amp; <https://example.org|dogs> at 10:30:00 :tada:" }),
      slack(2, {
        user: undefined,
        subtype: "bot_message",
        username: "Alerts",
        text: "",
        attachments: [{ text: "tax due" }],
      }),
    ]),
  ],
  messenger: [
    "message_1.json",
    json({
      participants: [{ name: escaped("Zoë") }],
      messages: [
        { sender_name: escaped("Zoë"), timestamp_ms: 1735725600123, content: escaped("café 猫 😀") },
        { sender_name: "Bo", timestamp_ms: 1735725500000, content: escaped("Reacted 👍 to your message ") },
        { sender_name: "Bo", timestamp_ms: 1735725400000, content: "The call ended.", call_duration: 0 },
        { sender_name: "Bo", timestamp_ms: 1735725300000, photos: [{ uri: "a.jpg" }] },
      ],
      title: escaped("Café"),
    }),
  ],
  vtt: [
    "a.vtt",
    `WEBVTT - a meeting
Kind: captions

NOTE not said
by anybody

STYLE
::cue { color: red }

intro
00:01.000 --> 00:04.000 align:start
<v.loud Ann Lee>My <i>cat</i> &amp; I
are here</v>

ab-12/0
00:09.000 --> 00:11.000
<v Ann Lee>Note: it bites</v>

01:00:12.000 --> 01:00:14.000
<v Bo>[laughs] A dog</v><v Ann Lee>No
`,
  ],
  srt: [
    "a.srt",
    `1
00:00:01,000 --> 00:00:04,000
Ann Lee: {\\an8}My <font color="red">cat</font>

2
00:00:04,000 --> 00:00:06,000
is
12
years old
3
00:00:07,000 --> 00:00:09,000
Bo: A dog

4
00:00:09,000 --> 00:00:10,000
Bo: barks
`,
  ],
  ris: [
    "a.ris",
    `Provider: A publisher

TY  - JOUR
T1  - On cats
AU  - Lee, A
AU  - Wu, B
Y1  - 2020/03/01/
JO  - J Pets
JF  - Journal of Pets
KW  - cats
pets
N2  - They purr
and bite.
DO  - 10.1/a
ER  -

TY  - BOOK
TI  - On tax
ER  - 
`,
  ],
  medline: [
    "a.nbib",
    `
PMID- 17
DP  - 2019 Nov-Dec
TI  - On cats that
      purr.
LID - S01 [pii]
LID - 10.1/b [doi]
AB  - They bite.
FAU - Lee, Ann
AU  - Lee A
JT  - Journal of Pets
MH  - Cats

PMID- 18
TI  - On tax
`,
  ],
};
const NO_FIELDS = { year: "", journal: "", authors: [], keywords: [], doi: "" };
const WANTED = {
  whatsapp: [
    ["1", "My cat: it bites\nand scratches\n\n[1/2/25, 10:00:00] Bo: pasted", {
      sender: "Ann",
      date: "13/01/2025",
      time: "09:02",
    }],
    ["2", "the dog", { sender: "Bo", date: "13/01/2025", time: "09:04" }],
  ],
  telegram: [
    ["2", "my cat", { sender: "Ann", date: "2025-01-01T10:00:00", channel: "Pets" }],
    ["3", "a dog", { sender: "user7", date: "2025-01-02T10:00:00", channel: "Pets" }],
  ],
  slack: [["cats & dogs at 10:30:00", "U1"], ["tax due", "Alerts"]].map(([text, sender], at) => {
    const id = `173572560${at + 1}.000100`;
    return [id, text, { sender, date: `2025-01-01T10:00:0${at + 1}Z`, channel: "", thread: id }];
  }),
  messenger: [["1", "café 猫 😀", { sender: "Zoë", date: "2025-01-01T10:00:00Z", channel: "Café" }]],
  vtt: [
    ["1", "My cat & I are here Note: it bites", { speaker: "Ann Lee", time: "00:00:01" }],
    ["2", "A dog", { speaker: "Bo", time: "01:00:12" }],
    ["3", "No", { speaker: "Ann Lee", time: "01:00:12" }],
  ],
  srt: [
    ["1", "My cat is 12 years old", { speaker: "Ann Lee", time: "00:00:01" }],
    ["2", "A dog barks", { speaker: "Bo", time: "00:00:07" }],
  ],
  ris: [
    ["1", "On cats\n. They purr and bite.", {
      year: "2020",
      journal: "Journal of Pets",
      authors: ["Lee, A", "Wu, B"],
      keywords: ["cats", "pets"],
      doi: "10.1/a",
    }],
    ["2", "On tax", NO_FIELDS],
  ],
  medline: [
    ["17", "On cats that purr.\n. They bite.", {
      year: "2019",
      journal: "Journal of Pets",
      authors: ["Lee, Ann"],
      keywords: ["Cats"],
      doi: "10.1/b",
    }],
    ["18", "On tax", NO_FIELDS],
  ],
};

for (const [format, [name, content]] of Object.entries(SAMPLES)) {
  Deno.test(`${format} reads the same by its name, by its content, from Windows and packed`, async () => {
    for (
      const file of [
        fileOf(name, content),
        fileOf("Standard input", `\uFEFF${content.replaceAll("\n", "\r\n")}`, 3),
        fileOf("export.txt.gz", gzipSync(content)),
      ]
    ) {
      const { request, source } = await readInput(file);
      assert.deepEqual([source.format, listed(request.documents)], [format, WANTED[format]], file.name);
    }
  });

  Deno.test(`${format}, cut off or shuffled, gives documents or a clear error`, () =>
    forAllOrRefused(
      [randoms],
      async (random) => {
        const lines = content.split("\n");
        const pick = () => Math.floor(lines.length * random());
        for (let swaps = Math.floor(4 * random()); swaps > 0; swaps--) {
          lines.splice(pick(), 0, ...lines.splice(pick(), 1));
        }
        const changed = lines.join("\n").slice(0, 2 * content.length * random());
        try {
          const { documents } = (await readInput(fileOf(name, changed, 7), { inputFormat: format })).request;
          assert.doesNotMatch(JSON.stringify(listed(documents)), /undefined|NaN|\[object/);
          return documents.length > 0;
        } catch (error) {
          assert.ok(error instanceof KedgeError && !/undefined|\[object/.test(error.message), error);
        }
      },
      300,
      30,
    ));

  Deno.test(`${format} past a limit is refused without being read to its end`, async () => {
    const limits = { ...HIGHEST_LIMITS, lineLength: 1e4, wholeFileLength: 1e6, documents: 1000 };
    const unfinished = content.replace(/\nER {2}- \n$/, "\n");
    for (const piece of ["a".repeat(999), "cat dog\n".repeat(99), `\n${content}\n`]) {
      const endless = {
        name,
        *stream() {
          for (let bytes = bytesOf(unfinished);; bytes = bytesOf(piece)) yield bytes;
        },
      };
      await assert.rejects(readFiles([endless], { inputFormat: format }, { ...runtime, limits }), {
        code: "too-large",
      });
    }
  });
}

Deno.test("WhatsApp's stamps are read from both kinds of phone, in any locale", async () => {
  for (
    const [stamp, date, time] of [
      ["1/13/25, 9:05\u202fPM - ", "1/13/25", "9:05 PM"],
      ["13.01.25, 21:05 - ", "13.01.25", "21:05"],
      ["13/1/25 9:05 p.\u00a0m. - ", "13/1/25", "9:05 p. m."],
      ["13.1.2025 klo 21.05 - ", "13.1.2025", "klo 21.05"],
      ["2025/1/13 下午9:05 - ", "2025/1/13", "下午9:05"],
      ["2025. 1. 13. 오후 9:05 - ", "2025. 1. 13", "오후 9:05"],
      ["١٣\u200f/١\u200f/٢٠٢٥، ٩:٠٥ م - ", "13/1/2025", "9:05 م"],
      ["१३/१/२५, ९:०५ pm - ", "13/1/25", "9:05 pm"],
      ["[13/01/2025, 21:05:09] ", "13/01/2025", "21:05:09"],
      ["\u200e[1/13/25, 9:05:09\u202fPM] ", "1/13/25", "9:05:09 PM"],
      ["[13-01-2025 21:05:09] ", "13-01-2025", "21:05:09"],
      ["13.01.15, 21:05:09: ", "13.01.15", "21:05:09"],
    ]
  ) {
    const lines = [
      "Pets: \u200eDie Nachrichten sind verschlüsselt",
      "~\u202fAnn: cat",
      "Ann: \u200eBild weggelassen",
      "Ann: <Medien ausgeschlossen>",
    ];
    const found = await readInput(fileOf("a.txt", lines.map((line) => `${stamp}${line}\n`).join("")));
    assert.deepEqual(listed(found.request.documents), [["1", "cat", { sender: "Ann", date, time }]], stamp);
    assert.match(messagesOf(found), /passed over 3 messages with no text/);
  }
  const paid = "13/01/2025, 09:00 - Ann: I paid 12.50 (with tax)\n".repeat(2);
  assert.equal((await documentsIn("a.txt", paid))[0][1], "I paid 12.50 (with tax)");
  const log = range(99, (at) => `[2025-01-13 21:05:09] ${at ? "job done" : "worker: started"}\n`).join("");
  await assertRefused("a.txt", log, /line 2: found .* no sender/);
});

Deno.test("a chat can be grouped by sender and by date, and a doubtful date is asked about", async () => {
  const chat = (day) =>
    sentences(seeded(1), 60).map((text, at) =>
      `${day(at)}/0${1 + at % 2}/2025, 10:00 - ${at < 20 ? "Ann" : "Bo"}: ${text}\n`
    ).join("");
  const groups = async (day, by) => {
    const { request } = await readInput(fileOf("a.txt", chat(day)));
    const { groupings } = await mine({ ...request, by, topics: 3, backend: "cpu" });
    return groupings.map(({ values }) => values.map(({ value }) => value));
  };
  assert.deepEqual(await groups((at) => 1 + at % 28, ["sender", "date:month"]), [["Ann", "Bo"], [
    "2025-01",
    "2025-02",
  ]]);
  await assert.rejects(groups((at) => 1 + at % 9, ["date"]), /no value shows which/);
});

Deno.test("an export's folder or zip is read for its messages, and not its settings or attachments", async () => {
  const attached = (folder) => Object.fromEntries(range(12, (at) => [`${folder}${at}.docx`, "not read"]));
  for (
    const [format, files, fields] of [
      ["slack", {
        "users.json": json([{ id: "U1", name: "ann", profile: { real_name: "Ann Lee" } }]),
        "channels.json": json([{ id: "C1", name: "pets" }]),
        "pets/2025-01-01.json": SAMPLES.slack[1],
      }, { sender: "Ann Lee", channel: "pets" }],
      ["telegram", {
        "result.json": json({ about: "Your data", chats: { list: [JSON.parse(SAMPLES.telegram[1])] } }),
        ...attached("files/"),
      }, { channel: "Pets" }],
      ["messenger", { "inbox/a_1/message_1.json": SAMPLES.messenger[1], "autofill.json": "{}" }, { channel: "Café" }],
      ["whatsapp", { "_chat.txt": SAMPLES.whatsapp[1], ...attached("") }, { sender: "Ann" }],
      ["medline", { "pubmed.txt": SAMPLES.medline[1] }, { year: "2019" }],
    ]
  ) {
    for (const input of [folderOf("in", files), fileOf("in.zip", zipOf(files))]) {
      const { request: { documents }, source } = await readInput(input);
      assert.deepEqual([source.format, textsOf(documents)], [format, WANTED[format].map(([, text]) => text)]);
      assert.deepEqual({ ...documents.metadata[0], ...fields }, documents.metadata[0]);
    }
  }
  await assertRefused("messages.html", '<div class="message default clearfix">cat</div>', /Telegram.*JSON/);
});

Deno.test("captions that name nobody are cut at pauses, and rolling lines are read once", async () => {
  const cues = [[0, 2, " \nmy<00:00:01.000><c> cat</c>"], [2, 4, "my cat\nbites"], [4, 6, "bites\nme"], [
    9,
    10,
    "Note: tax",
  ]];
  const clock = (seconds) => `00:00:${String(seconds).padStart(2, "0")}.000`;
  const content = `WEBVTT\n\n${
    cues.map(([from, to, text]) => `${clock(from)} --> ${clock(to)}\n${text}\n`).join("\n")
  }`;
  assert.deepEqual((await documentsIn("a.vtt", content)).map(([, text]) => text), ["my cat bites me", "Note: tax"]);
  await assertRefused("a.srt", SAMPLES.srt[1].replace("06,000", "6x"), /line 6: found .* wanted times/);
});

Deno.test("tags and stamps are found in a copy from a web page or a terminal", async () => {
  for (const format of ["whatsapp", "vtt", "srt", "ris", "medline"]) {
    const [name, content] = SAMPLES[format];
    const copied = content.replaceAll(" ", "\u00a0").replace(/^.+$/gm, "\x1b[32m$&\x1b[0m");
    assert.deepEqual(await documentsIn(name, copied, { inputFormat: format }), WANTED[format]);
  }
});

Deno.test("references say which have no abstract, and where they are cut off", async () => {
  const [, ris] = SAMPLES.ris;
  assert.match(messagesOf(await readInput(fileOf("a.ris", ris))), /no abstract for 1 of its 2 references/);
  assert.match(messagesOf(await readInput(fileOf("a.ris", ris.slice(0, -8)))), /breaks off in its last reference/);
  assert.equal((await documentsIn("a.ris", ris, { textColumn: "abstract" }))[0][1], "They purr and bite.");
  await assertRefused("a.ris", ris.replace("TY  - BOOK\n", ""), /line 17: found "TI {2}- On tax" outside a reference/);
});
