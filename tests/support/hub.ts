import { createHash } from "node:crypto";

export const COMMIT = "a".repeat(40);

/** Serves `files` as the hub serves any model. `fault` may answer in place of a file, and `commit` may be changed. */
export function mockHub(files) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const response = answer(request);
    response.headers.set("access-control-allow-origin", "*");
    return response;
  });
  function answer({ url }) {
    const { pathname } = new URL(url);
    hub.asked.push(pathname);
    const [, revision, file] = pathname.match(/\/(?:revision|resolve)\/(\w+)\/?(.*)/) ??
      [, "main", pathname.split("/").at(-1)];
    const fault = hub.fault?.(file);
    if (fault) return fault;
    if (![hub.commit, "main"].includes(revision)) return new Response(null, { status: 404 });
    if (file) return new Response(files[file]);
    const siblings = Object.entries(files).map(([rfilename, content]) => ({
      rfilename,
      size: content.length,
      ...rfilename.endsWith(".onnx") && { lfs: { sha256: createHash("sha256").update(content).digest("hex") } },
    }));
    return Response.json({ sha: hub.commit, siblings });
  }
  const hub = {
    url: `http://127.0.0.1:${server.addr.port}`,
    commit: COMMIT,
    asked: [],
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
  return hub;
}
