import { plural } from "../../core/errors.ts";
import type { SetAside } from "../../corpus/text/set_aside.ts";

const PHRASINGS: Record<Exclude<SetAside["kind"], "copies">, string> = {
  "markup": "the markup in",
  "mail-headers": "the mail headers in",
  "quoted-replies": "the quoted text in",
  "signatures": "the signatures in",
  "encoded": "the encoded data in",
  "logs": "the logs and traces in",
  "handles": "the handles in",
  "boilerplate": "the boilerplate in",
  "long-documents": "the excess length of",
};

/** What was set aside, to follow those words. */
export function setAsidePhrase({ kind, documents }: SetAside): string {
  return kind === "copies"
    ? `${plural(documents, "document")} that only repeat${documents === 1 ? "s" : ""} another`
    : `${PHRASINGS[kind]} ${plural(documents, "document")}`;
}

/** A line for the terminal and for the page. */
export function formatSetAside(aside: SetAside): string {
  return `Set aside ${setAsidePhrase(aside)}, such as "${aside.example}"`;
}
