import { fileURLToPath } from "node:url";

/**
 * `deno task` runs in the project's root, and leaves the folder that the user was in as INIT_CWD. Elsewhere, that
 * variable is some other tool's. Returns whether this is a task.
 */
export function returnToUsersFolder(): boolean {
  const usersFolder = Deno.env.get("INIT_CWD");
  const root = new URL("../..", import.meta.url);
  if (!usersFolder || root.protocol !== "file:") return false;
  if (Deno.realPathSync(fileURLToPath(root)) !== Deno.realPathSync(".")) return false;
  Deno.chdir(usersFolder);
  return true;
}
