import { fileURLToPath } from "node:url";

/**
 * `deno task` runs in the project's root, and leaves the folder that the user was in as INIT_CWD. Elsewhere, that
 * variable is some other tool's.
 */
export function returnToUsersFolder(): void {
  const usersFolder = Deno.env.get("INIT_CWD");
  const root = new URL("..", import.meta.url);
  if (usersFolder && root.protocol === "file:" && Deno.realPathSync(fileURLToPath(root)) === Deno.realPathSync(".")) {
    Deno.chdir(usersFolder);
  }
}
