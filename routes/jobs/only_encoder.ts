import type { OpenEncoder } from "../../core/encoder.ts";
import { describe, KedgeError } from "../../core/errors.ts";
import { withDefaults } from "../../meaning/defaults.ts";
import type { ServiceEncoder } from "../settings.ts";

/** Opens the operator's encoder and no other, so that a caller never chooses a path or a download. */
export function onlyEncoder({ setting, name, revision }: ServiceEncoder, open: OpenEncoder): OpenEncoder {
  return async (asked, startDownload) => {
    // A model knows its encoder by the revision, wherever its folder was.
    const isOwn = asked.revision
      ? asked.revision === revision
      : !asked.name || [setting, name].includes(withDefaults(asked).name);
    if (isOwn) return await open({ name, revision }, startDownload);
    const [found, own] = [asked, { name, revision }].map((encoder) =>
      describe(encoder.name) + (asked.revision ? ` at revision ${describe(encoder.revision?.slice(0, 12))}` : "")
    );
    throw new KedgeError("encoder-unavailable", `Found the encoder ${found}, and this service uses only ${own}`);
  };
}
