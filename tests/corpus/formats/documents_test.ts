import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { brotliCompressSync, deflateSync } from "node:zlib";
import { readInput } from "../../../mod.ts";
import { assertRefused, documentsIn, fileOf } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import {
  encryptedPdfOf,
  folderOf,
  lzwOf,
  messagesOf,
  pdfOf,
  sample,
  samplesIn,
  textsOf,
  wordFileOf,
} from "./saving.ts";

const textIn = async (name, content, options) =>
  (await readInput(fileOf(name, content), options)).request.documents.text(0);
const warningsIn = async (name, content) => messagesOf(await readInput(fileOf(name, content)));
const tooLarge = (name, content, message) =>
  assert.rejects(readInput(fileOf(name, content)), { code: "too-large", message });
const linesAt = (top, lines) =>
  `BT /F 12 Tf 14 TL 72 ${top} Td ${lines.map((line) => `(${line}) Tj T*`).join(" ")} ET `;
const tickets = await documentsIn("a.csv", sample("tickets.csv"));

Deno.test("a report loses its running header and footer, and keeps its table, as Word and as PDF", async () => {
  const wanted = [...tickets.slice(0, 3).map(([, text]) => text), "office financial"].join(" ");
  for (const name of ["report.docx", "report.pdf"]) {
    assert.equal((await textIn("Standard input", sample(name))).replace(/\s+/g, " "), wanted);
  }
});

Deno.test("a PDF's lines become paragraphs, without page numbers or artifacts", async () => {
  const pages = ["cat", "dog", "vet"].map((word, at) =>
    linesAt(780, [`Chapter ${at + 1}`]) + linesAt(700, [`The ${word} came`, `to the ${word} show.`]) +
    linesAt(600, [`One ${word}.`]) +
    linesAt(30, [["ii", "- 3 -", "4 of 9"][at]])
  );
  assert.equal(
    await textIn("a.pdf", pdfOf(pages)),
    ["cat", "dog", "vet"].map((word) => `The ${word} came to the ${word} show.\nOne ${word}.`).join("\n"),
  );
  assert.equal(
    await textIn("a.pdf", pdfOf([`/Artifact BMC ${linesAt(780, ["Draft"])} EMC ${linesAt(700, ["cat dog"])}`])),
    "cat dog",
  );
  assert.match(await warningsIn("a.pdf", pdfOf([pages[0], "", ""])), /has no text on 2 of its 3 pages/);
});

Deno.test("a hyphen at the end of a PDF's line stays only between two words", async () => {
  const lines = [
    "an invoice for a long-term loan, an inv-",
    "oice, a long-",
    "term plan, a well-",
    "known bank, known well",
  ];
  assert.equal(
    await textIn("a.pdf", pdfOf([linesAt(700, lines)])),
    "an invoice for a long-term loan, an invoice, a long-term plan, a well-known bank, known well",
  );
  assert.equal(await textIn("a.pdf", pdfOf([linesAt(700, ["pay the inv-", "oice"])])), "pay the invoice");
});

Deno.test("a PDF that is read in spite of damage says so, and one that inflates too far is refused", async () => {
  const [first, second] = ["cat dog", "tax bank"].map((text) => deflateSync(linesAt(700, [text])));
  const packed = (contents) => pdfOf(contents, "/Filter/FlateDecode");
  assert.equal(await warningsIn("a.pdf", packed([first, second])), "");
  assert.match(
    await warningsIn("a.pdf", packed([first, second]).subarray(0, -4)),
    /cut off or damaged \(its end is missing/,
  );
  second[12] ^= 4;
  assert.match(await warningsIn("a.pdf", packed([first, second])), /damaged \(a part of it cannot be unpacked/);
  assert.match(await warningsIn("a.pdf", packed([first, Buffer.alloc(40)])), /a part of it cannot be unpacked/);
  const bomb = deflateSync(Buffer.alloc(7e7, " "));
  await tooLarge("a.pdf", packed([bomb]), /inflates to more than the limit/);
  await tooLarge("a.pdf", Buffer.concat([packed([bomb]), Buffer.from("%/Encrypt\n")]), /inflates to more than/);
  await tooLarge(
    "a.pdf",
    pdfOf([deflateSync(bomb)], "/Filter[/FlateDecode/FlateDecode]"),
    /inflates to more than the limit/,
  );
});

Deno.test("a PDF is held to the limit however it is packed, and a sound one beside it is read", async () => {
  const text = linesAt(700, ["cat dog"]);
  const flate = (runs) => deflateSync(text + " ".repeat(7e6 * runs));
  const ways = {
    lzw: (runs) => pdfOf([lzwOf(text, runs)], "/Filter/LZWDecode"),
    encrypted: (runs) => encryptedPdfOf(flate(runs), "/Filter/FlateDecode"),
    hexadecimal: (runs) => pdfOf([`${flate(runs).toString("hex")}>`], "/Filter[/AHx/#46l]"),
    labelled: (runs) => pdfOf([flate(runs)], "/Subtype/Image/Filter/Fl"),
    runs: (runs) => {
      const packed = `${String.fromCharCode(text.length - 1)}${text}${"\x81 ".repeat(55_000 * runs)}`;
      return pdfOf([deflateSync(Buffer.from(packed, "latin1"))], "/Filter[/Fl/RL]");
    },
    joined: (runs) => {
      const file = pdfOf([text, " ".repeat(7e4)]).toString();
      return file.replace("/Contents 4 0 R", `/Contents[4 0 R ${"6 0 R ".repeat(100 * runs)}]`);
    },
  };
  for (const [way, fileWith] of Object.entries(ways)) {
    const [{ request, warnings }] = await Promise.all([
      readInput(fileOf("a.pdf", fileWith(0))),
      tooLarge(`${way}.pdf`, fileWith(12), /inflates to more than the limit/),
    ]);
    assert.equal(request.documents.text(0), "cat dog", way);
    assert.doesNotMatch(messagesOf({ warnings }), /damaged/, way);
  }
  await assert.rejects(textIn("a.pdf", pdfOf([brotliCompressSync(text)], "/Filter/BrotliDecode")), /uses Brotli/);
});

Deno.test("a Word file reads as with its changes accepted, with its notes and each text box once", async () => {
  const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
  const body = `<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>${run("inv") + run("oice")}<w:r><w:tab/></w:r>` +
    `<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:moveFrom>${run("moved")}</w:moveFrom><w:ins>${
      run("R&amp;D")
    }</w:ins>` +
    `<w:r><w:instrText>PAGE</w:instrText></w:r>${run("secret", "<w:vanish/>")}</w:p>` +
    `<mc:Choice><w:p>${run("box", '<w:vanish w:val="0"/>')}</w:p></mc:Choice><mc:Fallback><w:p>${
      run("box")
    }</w:p></mc:Fallback>`;
  assert.equal(await textIn("a.docx", wordFileOf(body, `<w:p>${run("note")}</w:p>`)), "invoice R&D\nbox\nnote");
  await assertRefused("a.docx", wordFileOf("<a:blip/>"), /has pictures and no text/);
  await tooLarge("a.docx", wordFileOf("<w:tbl>".repeat(2000)), /nested deeper/);
});

Deno.test("a web page is its content, without what stands around it", async () => {
  const page = (body) =>
    `<!DOCTYPE html><title>A &amp; B</title><script>if (a<b) "</p>"</script><body><header>Site</header><nav>Home</nav>${body}<footer>Legal</footer>`;
  const article =
    "<article><header><h1>Caf&eacute;</h1></header><p>in<b>voice</b>\n due<br>now<p hidden>no<ul><li>one<li>two</ul></article>";
  const wanted = [["a.html", "Café\ninvoice due\nnow\none\ntwo", { title: "A & B" }]];
  assert.deepEqual(await documentsIn("a.html", page(article)), wanted);
  assert.deepEqual(await documentsIn("a.html", page(`<div>Related</div><main>${article}</main>`)), wanted);
  assert.deepEqual(
    await documentsIn("a.html", Buffer.from(`\uFEFF<meta charset=latin1>${page(article)}`, "utf16le")),
    wanted,
  );
  assert.equal(await warningsIn("a.html", page(article)), "");
  assert.match(await warningsIn("a.html", "<html><body><div><p>The cat and the d"), /a.html breaks off/);
  await assertRefused("a.html", "<html><script>draw()</script></html>", /a.html has no text/);
  await tooLarge("a.html", "<div>".repeat(2000), /nested deeper/);
  const folder = await readInput(folderOf("in", { "a.html": "<div>".repeat(2000), "b.html": "cat" }));
  assert.deepEqual([folder.request.documents.ids, folder.warnings.length], [["b.html"], 1]);
});

Deno.test("a page is read in the encoding that it declares, unless the user names another", async () => {
  const latin = (head) => Buffer.from(`${head}<p>café</p>`, "latin1");
  for (
    const head of [
      "<meta charset=latin1>",
      '<meta http-equiv="Content-Type" content="text/html; charset=cp1252">',
      '<?xml version="1.0" encoding="ISO-8859-1"?>',
    ]
  ) {
    assert.equal(await textIn("a.html", latin(head)), "café", head);
  }
  assert.equal(await textIn("a.html", latin("<meta charset=utf-8>"), { encoding: "latin1" }), "café");
  for (const head of ["<!-- <meta charset=latin1> -->", "<meta charset=nothing>", "<meta charset=utf-16>"]) {
    assert.equal(await textIn("a.html", `${head}<p>café</p>`), "café", head);
  }
  await assertRefused("a.html", latin(""), /not valid UTF-8; set `encoding`/);
  assert.equal(await textIn("a.txt", "<meta charset=latin1> café"), "<meta charset=latin1> café");
});

Deno.test("a table among documents is warned of only if another table has its text elsewhere", async () => {
  const files = [fileOf("a.md", "cat"), fileOf("b.csv", "text\ndog"), fileOf("c.csv", "body\ntax")];
  assert.equal(messagesOf(await readInput(files)), 'c.csv has its text in the column "body", unlike the first table');
});

Deno.test("a page that is a table of data is read as one, but not one that is laid out in a table", async () => {
  const table =
    "<h1>Tickets</h1><table><tr><th>team<th>comment<tr><td rowspan=2>IT<td>cat <b>dog</b><tr><td>tax<br>bank</table>";
  const wanted = [["1", "cat dog", { team: "IT" }], ["2", "tax\nbank", { team: "IT" }]];
  for (const name of ["a.html", "export.xls"]) assert.deepEqual(await documentsIn(name, `<html>${table}`), wanted);
  const layout =
    "<table><tr><td>Welcome to the page about my cats<tr><td>They sleep all day and eat all night<tr><td>Bye</table>";
  assert.equal((await documentsIn("a.html", layout)).length, 1);
  assert.equal((await documentsIn("a.txt", "<html>cat dog</html>\n<html>tax bank</html>\n")).length, 2);
});

Deno.test("mail has its sender, its date by the sender's clock, and its subject as metadata", async () => {
  const wanted = tickets.map(([id, text, { team, date }]) => [id, text, {
    sender: `${team}@example.org`,
    date: `${date}T23:30:00-05:00`,
    subject: `Café ${id}`,
  }]);
  const mbox = Buffer.from(sample("tickets.mbox")).toString();
  for (const end of ["\n", "\r\n", "\r"]) {
    assert.deepEqual(await documentsIn("a.mbox", mbox.replaceAll("\n", end)), wanted);
  }
  assert.deepEqual(
    await documentsIn("a.zip", sample("eml.zip")),
    wanted.map(([id, ...rest]) => [`${id}.eml`, ...rest]),
  );
  const first = samplesIn("eml.zip")["t01.eml"];
  assert.equal(await textIn("Standard input", first, { textColumn: "subject,text" }), `Café t01\n. ${tickets[0][1]}`);
  assert.deepEqual(await documentsIn("t01.eml", Buffer.concat([Buffer.from("\uFEFF"), first])), [[
    "t01.eml",
    ...wanted[0].slice(1),
  ]]);
  assert.match(await warningsIn("a.eml", first.subarray(0, -50)), /a.eml breaks off/);
});

Deno.test("a mailbox is cut only at its From lines, in pieces of any size, and goes on past a bad message", async () => {
  const message = (headers, body) => `From - Mon Jan 15 10:00:00 2024\nFrom: a@example.org\n${headers}\n${body}\n\n`;
  const nested = range(200, (at) => `Content-Type: multipart/mixed; boundary=b${at}_\n\n--b${at}_\n`).join("");
  const mbox = message("", "From here on\n>From there\n>>From afar\n> quoted") + message(nested, "deep") +
    message("Content-Type: application/pkcs7-mime\n", "AAAA") + message("", "last").repeat(3000);
  for (const size of [7, Infinity]) {
    const found = await readInput(fileOf("Inbox", mbox, size));
    assert.deepEqual(textsOf(found.request.documents), [
      "From here on\nFrom there\n>From afar\n> quoted",
      ...Array(3000).fill("last"),
    ]);
    assert.match(messagesOf(found), /Passed over 2 messages. The first: message 2 of Inbox is nested deeper/);
  }
});
