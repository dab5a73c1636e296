import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { brotliCompressSync, deflateSync } from "node:zlib";
import { readInput } from "../../../mod.ts";
import { assertRefused, documentsIn, fileOf } from "../../support/inputs.ts";
import { range } from "../../support/numbers.ts";
import {
  eastAsianPdfOf,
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

Deno.test("mailboxes with no ending are read in a folder, and a body's line that starts with From is no cut", async () => {
  const bodies = ["Hello\n\nFrom 9:00 to 17:00 it was down.\nNote: twice", "From May 2024 at 9:00 on\nit works"];
  const mbox = bodies.map((body) => `From a@example.org Mon Jan  6 10:00:00 2025\nFrom: a@example.org\n\n${body}\n\n`)
    .join("");
  const { request } = await readInput(
    folderOf("mail", { Inbox: mbox, "Archive.sbd/2024": mbox, "Inbox.msf": "index" }),
  );
  assert.deepEqual(textsOf(request.documents), [...bodies, ...bodies]);
});

Deno.test("mail is read in charsets that the web has dropped, or refused by the charset's name", async () => {
  const mail = (charset, body) =>
    Buffer.from(`From: a@example.org\nContent-Type: text/plain;\n charset="${charset}"\n\n${body}\n`, "latin1");
  for (
    const [charset, body, wanted] of [
      ["utf-7", "caf+AOk- 1 +- 1", "café 1 + 1"],
      ["ISO-2022-KR", "\x1b$)Ca \x0eGQ1[\x0f b", "a 한글 b"],
      ["hz-gb-2312", "a ~{VPND~} ~~", "a 中文 ~"],
      ["koi8-r", "\xcb\xcf\xd4", "кот"],
      ["cp850", "plain", "plain"],
    ]
  ) assert.equal(await textIn("a.eml", mail(charset, body)), wanted);
  await assertRefused("a.eml", mail("cp850", "caf\x82"), /is in the charset cp850/);
});

Deno.test("a signed message is its text, in each way of signing", async () => {
  for (const [name, content] of Object.entries(samplesIn("signed.zip"))) {
    if (name === "encrypted.eml") await assertRefused(name, content, /locked with a key/);
    else assert.equal(await textIn(name, content), "The cat bites. ".repeat(400).trim(), name);
  }
  const pgp = "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\ncat\n- - dog\n" +
    "-----BEGIN PGP SIGNATURE-----\n\niQEz\n-----END PGP SIGNATURE-----\n";
  assert.equal(await textIn("a.eml", `From: a@example.org\n\n${pgp}`), "cat\n- dog");
});

Deno.test("a message's short year and named zone are read as RFC 5322 says", async () => {
  for (
    const [written, date] of [
      ["Mon, 6 Jan 97 23:00:00 EST", "1997-01-06T23:00:00-05:00"],
      ["6 Jan 49 10:00 +0130", "2049-01-06T10:00:00+01:30"],
      ["6 Jan 103 10:00:00 GMT", "2003-01-06T10:00:00+00:00"],
    ]
  ) assert.equal((await documentsIn("a.eml", `Date: ${written}\n\ncat`))[0][2].date, date);
});

Deno.test("a Word file has its SmartArt and the files in it, and neither hidden styles nor placeholders", async () => {
  const run = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
  const field = (properties, text) =>
    `<w:sdt><w:sdtPr>${properties}</w:sdtPr><w:sdtContent>${run(text)}</w:sdtContent></w:sdt>`;
  const body =
    `<w:p>${run("cat")}<w:r><w:txbxContent><w:p>${run("box")}</w:p></w:txbxContent></w:r>${run("dog")}</w:p>` +
    `<w:p>${run("secret", '<w:rStyle w:val="Aside"/>')}${field("<w:showingPlcHdr/>", "Click here")}${
      field("", "tax")
    }</w:p>` +
    `<w:p><w:pPr><w:pStyle w:val="Hidden"/></w:pPr>${run("secret")}${run("bank", '<w:vanish w:val="0"/>')}</w:p>` +
    `<dgm:relIds r:dm="r2"/>${range(3, (at) => `<w:altChunk r:id="r${at + 3}"/>`).join("")}`;
  const file = wordFileOf(body, "", [
    [
      "styles",
      "styles.xml",
      '<w:styles><w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="Aside"><w:basedOn w:val="Hidden"/></w:style></w:styles>',
    ],
    [
      "diagramData",
      "data.xml",
      "<dgm:t><a:p><a:r><a:t>plan</a:t></a:r></a:p><a:p><a:r><a:t>act</a:t></a:r></a:p></dgm:t>",
    ],
    ["aFChunk", "a.html", "<p>caf&eacute;</p>"],
    ["aFChunk", "b.docx", wordFileOf(`<w:p>${run("inner")}</w:p>`)],
    ["aFChunk", "c.rtf", "{\\rtf1 lost}"],
  ]);
  assert.deepEqual((await textIn("a.docx", file)).split(/\s+/), "cat box dog tax bank plan act café inner".split(" "));
  assert.match(await warningsIn("a.docx", file), /word\/c.rtf in a.docx is in a format that Kedge does not read/);
});

Deno.test("a PDF's Chinese, Japanese and Korean are read through the predefined CMaps", async () => {
  for (
    const [encoding, ordering, codes, wanted] of [
      ["GBK-EUC-H", "GB1", "D6D0CEC4", "中文"],
      ["ETen-B5-H", "CNS1", "A4A4A4E5", "中文"],
      ["90ms-RKSJ-H", "Japan1", "93FA967B", "日本"],
      ["UniKS-UCS2-H", "Korea1", "D55CAE00", "한글"],
      ["Identity-H", "Japan1", "034B034D", "あい"],
    ]
  ) {
    assert.equal(await textIn("a.pdf", eastAsianPdfOf(encoding, ordering, codes)), wanted, encoding);
  }
});

Deno.test("a PDF's columns are read in turn, however it was written, and a table's rows stay whole", async () => {
  const put = ([text, x, y]) => `BT /F 10 Tf ${x} ${y} Td (${text}) Tj ET `;
  const pageOf = (spans) => textIn("a.pdf", pdfOf([spans.map(put).join("")]));
  const heading = ["A heading that is long enough to run across both of the columns below it", 72, 740];
  const [left, right] = [["cat", 72], ["tax", 310]].map(([word, x]) =>
    range(4, (at) => [`the ${word} is in line ${at}`, x, 700 - 12 * at])
  );
  const wanted = `${heading[0]}\n${[...left, ...right].map(([text]) => text).join(" ")}`;
  assert.equal(await pageOf([heading, ...left, ...right]), wanted);
  assert.equal(await pageOf([heading, ...left.flatMap((span, at) => [span, right[at]])]), wanted);
  assert.equal(await pageOf([...right, ...left]), [...right, ...left].map(([text]) => text).join(" "));
  const rows = right.flatMap((span, at) => [[`Item ${at}`, 72, span[2]], span]);
  assert.equal(await pageOf(rows), rows.map(([text]) => text).join(" "));
});
