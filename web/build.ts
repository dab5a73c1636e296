// Bundles client/ and styles.css into assets.ts, so that a report needs no tools. With --check, fails if that is stale.
import { fileURLToPath } from "node:url";

const target = new URL("assets.ts", import.meta.url);
const entry = fileURLToPath(new URL("client/main.ts", import.meta.url));
const args = ["bundle", "-q", "--no-lock", "--platform", "browser", "--minify", entry];
const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
const script = new TextDecoder().decode(stdout);
if (!success || /<\/script|<!--/i.test(script)) throw new Error("The bundle failed, or could not stand in a page");

const styles = (await Deno.readTextFile(new URL("styles.css", import.meta.url))).replace(/\s+/g, " ");
const module = "// Generated from client/ and styles.css by `deno task build`.\n" +
  `export const SCRIPT: string = ${JSON.stringify(script)};\nexport const STYLES: string = ${
    JSON.stringify(styles)
  };\n`;

if (!Deno.args.includes("--check")) {
  await Deno.writeTextFile(target, module);
} else if (await Deno.readTextFile(target) !== module) {
  console.error("web/assets.ts does not match web/client/ and web/styles.css: run `deno task build`");
  Deno.exit(1);
}
