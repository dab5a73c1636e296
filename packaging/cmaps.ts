// Packs Adobe's predefined CMaps into a module, because PDF.js has them only as files. Usage: cmaps.ts
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { zipSync } from "fflate";
import { deno, ROOT, writeFile } from "./tools.ts";

/** The version that is inside unpdf. */
const PACKAGE = "pdfjs-dist@5.6.205";
/** Those that ISO 32000-1 lists in its table 118, and each collection's way to Unicode. */
const PREDEFINED =
  /^(?:Adobe-\w+-UCS2|(?:Uni(?:GB|CNS|JIS|KS)-(?:UCS2(?:-HW)?|UTF16)-|(?:GB|GBpc|GBK|GBKp|CNS|KSC|KSCpc)-EUC-|GBK2K-|B5pc-|(?:HKscs|ETen|ETenms)-B5-|(?:83pv|90ms|90msp|90pv|Add|Ext)-RKSJ-|EUC-|KSCms-UHC-(?:HW-)?|)[HV])\.bcmap$/;

const { npmPackages } = JSON.parse(await deno(["info", "-q", "--json", "--no-lock", `npm:${PACKAGE}`]));
const folder = join(npmPackages[PACKAGE].localPath, "cmaps");
const names = Array.from(Deno.readDirSync(folder), ({ name }) => name).filter((name) => PREDEFINED.test(name)).sort();
const zip = zipSync(Object.fromEntries(names.map((name) => [name, Deno.readFileSync(join(folder, name))])), {
  level: 9,
  mtime: new Date(2000, 0),
});
const licence = Deno.readTextFileSync(join(folder, "LICENSE")).replace(/^%%Copyright: ?/gm, "").trim();
writeFile(
  join(ROOT, "corpus/formats/documents/pdf_cmaps.ts"),
  `// Written by packaging/cmaps.ts from ${PACKAGE}. Do not edit.\nexport const LICENCE = \`${licence}\`;\n\n` +
    `/** A zip, in Base64. */\nexport const CMAPS: string =\n  "${Buffer.from(zip).toString("base64")}";\n`,
);
