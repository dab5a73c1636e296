import assert from "node:assert/strict";
import { loadProseReader, mayHoldMarkup } from "../../corpus/text/prose/prose.ts";
import { forAll, randoms } from "../support/random.ts";

const [read, readPlain] = [await loadProseReader(true), await loadProseReader(false)];
const OWN = "My card was declined at the till again today, and nobody can say why.";
const BASE64 = btoa(String.fromCharCode(...Array.from({ length: 130 }, (_, index) => (index * index * 31 + 7) % 256)));
const HEADERS = "From: Ann <ann@example.org>\nSent: Monday, 4 May 2020 10:15\nTo: Bob\nSubject: RE: Fwd: Late parcel";

/** Passages that vanish from under a line of prose. */
const NOISE = {
  markup: [
    "<style>p{color:red}</style><script>if (a<b && c>d) run('<p>')</script><!-- a <b>note</b> -->",
    "<!--[if gte mso 9]><xml><w:View>Normal</w:View></xml><![endif]--><![if !vml]><o:p></o:p><![endif]>",
    '<img alt="a > b < c" src=x><pre><code>let x = 1</code></pre>',
    `<script>link = '<a href="' + url; open = '<!--'</script><!-- end -->`,
    "@media screen and (max-width:600px){.wide{color:red}}",
    "&lt;span&gt;&amp;lt;br&amp;gt;",
    "p.body{font-family:Arial} td, a:hover {\n  margin: 0;\n  color: red\n}",
    "```js\nconst tag = '<b>';\n```",
    "{code:java}\nint count;\n{code}",
    "[b][/b][img]cat.png[/img]",
  ],
  "mail-headers": ['--part_1\nContent-Type: text/plain;\n charset="utf-8"\n\n--part_1--'],
  "quoted-replies": [
    "On Monday, Ann wrote:\n> old news\n>> older news",
    "In article <1@example.org>, ann@example.org (Ann)\nwrites:\n\n|> old news\nAB> older news",
    "Ann wrote:\n&gt; old news",
    "> This line of the old news is as long as a mail program makes it,\n> and so on.",
    "Ann wrote:\n: old\n: news",
    "-----Original Message-----\nold news",
  ],
  signatures: [
    "-- \nFortune favours the bold, and my cat.",
    "-- \r\nAnn Lee\r\nhead of parcels",
    "--\nAnn Lee",
    "<div>--&nbsp;<br>a saying of mine</div>",
    "Kind regards,\n\nAnn van Lee\nHead of Sales | Example Ltd\nphone: 020 7946 0000 ann@example.org",
    "Mit freundlichen Grüßen\nAnn Müller",
    "<div>-- <br>a saying of mine</div>",
  ],
  encoded: [
    "begin 644 cat.gif\nM1TE&.#EA<A>0`!`(```/\n`\nend",
    BASE64,
    BASE64.replace(/.{76}/g, "$&\n"),
    "data:image/png;base64,AAAAAAAAAAAAAAAA",
    "-----BEGIN PGP SIGNATURE-----\nVersion: 2\n\niQEzBAEB\n=ab12\n-----END PGP SIGNATURE-----",
    "00000000  7f 45 4c 46 02 01 01 00  00 00 00 00  |.ELF........|",
    "d41d8cd98f00b204e9800998ecf8427e 123e4567-e89b-12d3-a456-426614174000",
  ],
  logs: [
    "\tat org.shop.Cart.pay(Cart.java:42)\n\t... 12 more",
    "    at async pay (file:///app/cart.js:4:11)\n    at /app/main.js:1:2",
    "   bei Shop.Cart.Pay(Int32 sum) in C:\\Cart.cs:Zeile 4.",
    "goroutine 1 [running]:\nmain.pay(0x1, 0x2)\n\t/app/main.go:12 +0x1d",
    "2020-05-04 10:15:00,123 [main] ERROR pool is empty\nMay  4 10:15:01 box sshd[12]: closed\n[INFO] done",
    "2020-05-04T10:15:00.123Z Starting the pool",
    "INFO starting up\nERROR no such file",
    '{\n  "code": 402,\n  "tags": ["a}", null]\n}',
  ],
  handles: ["@ann_b @bob.smith [~carol]"],
};

const REWRITTEN = [
  [
    "<html><head><title>Menu</title></head><body><p>caf&eacute; in\nM&uuml;n<b>chen</b></p>\n<p>a<br>b</p>",
    "Menu\ncafé in\nMünchen\na\nb",
  ],
  ["<tr><td nowrap>one</td><td>two</td></tr>", "one two"],
  ["fish &amp;amp; chips, x&copy=1 &notable;", "fish & chips, x&copy=1 &notable;"],
  ["<p>Use <style> if a <b and c> d</p>", "Use <style> if a <b and c> d"],
  ["<blockquote>To be</blockquote>he said", "To be\nhe said"],
  [`<p>${OWN}</p><div>Ann wrote:</div><blockquote type="cite">old<br>news</blockquote>`, OWN],
  [`<div>${OWN}</div><hr><b>From:</b> Ann<br>\n<b>Subject:</b> Parcel<p>old news</p>`, OWN],
  [`${HEADERS}\nX-Mailer: Post\n\n${OWN}`, `Late parcel\n\n${OWN}`],
  [`${HEADERS}\nProblem: it broke`, "Late parcel\nProblem: it broke"],
  [
    `Received: from a\n\tby b; 10:15\r\nFrom: a@example.org\r\nSubject: =?utf-8?B?Y2Fmw6k=?=\r\n\r\n${OWN}`,
    `café\n\n${OWN}`,
  ],
  [`${OWN}\n\n________\n${HEADERS}\n\nold news`, OWN],
  [`${OWN}\nVon: Ann\nGesendet: Montag\nAn: Bob\nBetreff: AW: Paket\n\nalte Nachricht`, OWN],
  [`${OWN}\nKimden: a@example.org\nTarih: 4 Mayıs 10:15\nKime: b@example.org\nKonu: Paket\n\neski haber`, OWN],
  [`---------- Forwarded message ----------\n${HEADERS}\n\n${OWN}`, `Late parcel\n\n${OWN}`],
  [`${OWN}\nThanks\nAnn\nPlease close my account`, `${OWN}\nPlease close my account`],
  [`${OWN}\n-- \nAnn\nP.S. I want a refund`, `${OWN}\nP.S. I want a refund`],
  [`On Monday, Ann wrote:\n> old\n${OWN}\n> older\nSadly\n> 50% agreed`, `${OWN}\nSadly\n> 50% agreed`],
  [`${HEADERS}\n\nStill waiting.\n\n${HEADERS.replace("RE: Fwd: ", "")}\n\nold news`, "Late parcel\n\nStill waiting."],
  [`${HEADERS}\nSummary: the parcel never came`, "Late parcel\nSummary: the parcel never came"],
  ["'@ann it broke", "it broke"],
  [`${OWN} -----Original Message----- From: Ann Sent: Monday old news`, OWN],
  [
    `----- Forwarded by Bob on 05/04/2020\n10:15 AM -----\n\nAnn Lee@SHOP\n05/04/2020 09:39 AM\nTo: Bob\nLee@SHOP\ncc:\nSubject: Card\n\n${OWN}`,
    `Card\n\n${OWN}`,
  ],
  [`${HEADERS}\nArticle-I.D.: a.1\nFollow-up: please call me back`, "Late parcel\nFollow-up: please call me back"],
  [`Status: not read\nEnvelope-to: b@example.org\n${HEADERS}\n\n${OWN}`, `Late parcel\nStatus: not read\n\n${OWN}`],
  ["{color:red}late{color} [b]again[/b]", "late again"],
  ["un caf=C3=A9 tr=\r\n=C3=A8s chaud", "un café très chaud"],
  [`-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\nHello\n${OWN}`, `Hello\n${OWN}`],
  [
    `${OWN}\nTraceback (most recent call last):\n  File "a.py", line 1, in f\n    pay()\nKeyError: sum`,
    `${OWN}\nKeyError: sum`,
  ],
  ["RT @ann: thanks @bob for #help", "thanks for #help"],
  ["inv-\noice, до-\r\nговор, Jean-\nPaul", "invoice, договор, Jean-\nPaul"],
];

const PROSE = [
  "if cats <dogs and mice> rats, a < b, <3, AT&T, R&D, x&copy=1, List<String>",
  "Ann <ann@example.org> <https://example.org/@ann> at 5 @ 3 each, meet @5pm",
  "an open <script> or <style> or <!-- does no harm",
  'write <a href="x and the rest',
  "Problem: my card was declined\nSteps: pay at the till",
  "Name: Ann\nEmail: ann@example.org\nSubject: card\nMessage: it was declined",
  "From: London\nTo: Paris\nDate: 4 May 10:15",
  "Agent: hello there\nCustomer: my card broke\nAgent: sorry",
  "Breaking: bridge closed\nX-Men: a review",
  "Ann wrote:\n> nothing but a quote",
  "The app that I use each day says:\n> no funds",
  "We asked them all.\n> 50% agreed",
  "We asked them all.\n> half agreed",
  "What went wrong\n> parcel late\n> box crushed",
  "Issues:\n> the app stops whenever I open the page with my statements\n> no sound",
  "The sound is good\n--\nbut the cable broke",
  "It is late\n-- \nit is broken\n-- \nit is dear",
  "It is late -- again\nI was forwarded by your agent:\nnobody answered",
  "It is late\nThanks\nREFUND NOW",
  "We waited\n>5 days\n----- Part Two -----\nand then left",
  "[10:15:00] Ann: I get ERROR 5\n2020-05-04 10:15:09 Bob: try again",
  "2020-05-04 10:15:00 ERROR pool is empty\n2020-05-04 10:15:01 INFO pool is full",
  '{"text": "nothing but a record"}',
  "WARNING: hot surface\nWe met\nat home (again)\nat 10:15:00",
  "He said [sic] that {name: Ann} and x=20\nare fine\n~~~\nthe end\n~~~",
  "Donaudampfschifffahrtsgesellschaftskapitän AbstractSingletonProxyFactoryBean2",
  "see https://example.org/d41d8cd98f00b204e9800998ecf8427e\n10 12 14 16 18 20 22 24 points",
];

for (const [kind, passages] of Object.entries(NOISE)) {
  Deno.test(`the prose reader sets ${kind} aside, and notes them`, () => {
    for (const passage of passages) {
      const kinds: string[] = [];
      assert.equal(read(`${OWN}\n${passage}`, (noted) => kinds.push(noted)), OWN, passage);
      assert.deepEqual([...new Set(kinds)].filter((noted) => noted !== "markup" || kind === "markup"), [kind], passage);
    }
  });
}

Deno.test("the prose reader keeps the words within machine text", () => {
  for (const [text, wanted] of REWRITTEN) assert.equal(read(text), wanted);
});

Deno.test("a forwarded message stays, in each mail program's form", () => {
  const [message, note] = [
    "The parcel never came",
    "Hello Tom, this customer has written to the wrong desk, and is one of yours.",
  ];
  const headers = HEADERS.replace("RE: Fwd: ", "");
  for (
    const text of [
      `${note}\n\n---------- Forwarded message ---------\n${headers}\n\n${message}`,
      `${note}\n-- \nBob\n\n-------- Weitergeleitete Nachricht --------\n${headers}\n\n${message}`,
      `${note}\n\n---------- Välitetty viesti ---------\n${headers}\n\n${message}`,
      `${note}\n\nBegin forwarded message:\n\n${`${headers}\n\n${message}`.replace(/^/gm, "> ")}`,
      `${note}\n\n${`Begin forwarded message:\n\n${headers}\n\n${message}`.replace(/^/gm, "> ")}`,
      `From: bob@example.org\nSubject: FW: Late parcel\n\n${note}\n\n________\n${headers}\n\n${message}`,
      `${note} See below.\n\n-----Original Message-----\n${headers}\n\n${message}`,
      `One for you\nKind regards\nBob Lee\nHead of Sales and of Parcels at Example Ltd\n\n${headers}\n\n${message}`,
      `<p>FYI</p><hr><b>From:</b> Ann<br><b>Subject:</b> Late parcel<p>${message}</p>`,
    ]
  ) {
    const prose = read(text);
    assert.ok(prose.startsWith("Late parcel") && prose.endsWith(message), text);
    assert.doesNotMatch(prose, /example\.org|>|Bob/, text);
  }
  assert.match(read(`FYI -----Original Message----- From: Ann ${message}`), /never came/);
});

Deno.test("a text of several messages keeps them all", () => {
  for (
    const [title, subjects, id] of [
      ["", ["Card", "Card", "Card"]],
      ["", ["Re: Card", "Re: Parcel", "Login"]],
      ["", ["Card", "Re: Card", "Re: Card"]],
      ["", ["Re: Card", "Re: Card", "Card"], "Message-ID: <1@example.org>\n"],
      [`${OWN}\n\n`, ["Card", "Parcel", "Login"]],
    ]
  ) {
    const mails = subjects.map((subject, at) =>
      `From: a@example.org\n${id ?? ""}Subject: ${subject}\n\nThis is body ${at}.\n`
    );
    assert.deepEqual(
      read(title + mails.join("\n")).match(/body \d/g),
      ["body 0", "body 1", "body 2"],
      String(subjects),
    );
  }
});

Deno.test("the prose reader leaves look-alikes as they are", () => {
  for (const text of PROSE) assert.equal(read(text, (kind) => assert.fail(`noted ${kind} in ${text}`)), text);
});

Deno.test("quoted-printable text is read in the charset that it names, and what is not valid there is noted", () => {
  const noted = [];
  const readNoting = (text) => read(text, (kind, passage) => noted.push([kind, passage]));
  const body = "un caf=E9 tr=\nop chaud";
  assert.equal(readNoting(`charset=iso-8859-1 ${body}`), "charset=iso-8859-1 un café trop chaud");
  assert.equal(readNoting("=?koi8-r?Q?=CB=CF=D4?="), "кот");
  assert.deepEqual(noted, []);
  assert.equal(readNoting(body), "un caf\ufffd trop chaud");
  assert.equal(readNoting("a =?nothing?Q?caf=E9?= b"), "a \ufffd b");
  assert.deepEqual(noted, [
    ["encoded", "=E9 (not valid in utf-8)"],
    ["encoded", "=?nothing?Q?caf=E9?= (not valid in nothing)"],
  ]);
});

Deno.test("decoding entities and joining words are not noted", () => {
  assert.equal(read("caf&eacute; inv-\noice", (kind) => assert.fail(`noted ${kind}`)), "café invoice");
});

Deno.test("prose outlasts any mixture of noise, and without markup both readers agree", () =>
  forAll([randoms], (random) => {
    const pick = (list: string[]) => list[Math.floor(random() * list.length)];
    const sentence = () =>
      Array.from({ length: 8 }, () => pick(["card", "Käse", "договор", "R&D", "<3", "a < b"])).join(" ");
    const noise = Object.values(NOISE).flat().filter((passage) => !/Original|--[ &]/.test(passage));
    const sentences = Array.from({ length: 4 }, () => `Our ${sentence()}.`);
    const text = sentences.map((own) => `${own}\n\n${pick(noise)}`).join("\n\n");
    assert.deepEqual(read(text).split("\n").filter(Boolean), sentences);
    if (!mayHoldMarkup(text)) assert.equal(readPlain(text), read(text));
  }, 300));
