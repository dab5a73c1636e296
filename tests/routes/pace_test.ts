import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { setTimeout as delay } from "node:timers/promises";
import { listenOnNode } from "../../cli/commands/serve.ts";
import { Intake } from "../../routes/intake.ts";
import { plainPiece } from "../../routes/jobs/packing.ts";
import { Outbox } from "../../routes/outbox.ts";
import { Pace } from "../../routes/pace.ts";
import { Problem } from "../../routes/problem.ts";
import { readSettings } from "../../routes/settings.ts";
import { serviceTest } from "../support/service.ts";

const MIB = 2 ** 20;
const { limits } = readSettings(() => undefined, 2);

async function pausesOf(pace, size, pieceBytes) {
  const step = pace.stepFor(size), pauses = [];
  for (let left = size; left > 0; left -= pieceBytes) pauses.push(step(Math.min(left, pieceBytes)));
  return (await Promise.all(pauses.filter(Boolean))).length;
}

Deno.test("a large transfer pauses only while small requests are coming in", async () => {
  let now = 0;
  const pace = new Pace({ now: () => now });
  assert.equal(await pausesOf(pace, 12 * MIB, 2 ** 16), 0);
  pace.noteSmallRequest();
  now += 900;
  assert.equal(await pausesOf(pace, 12 * MIB, 2 ** 16), 11 * 16);
  now += 200;
  assert.equal(await pausesOf(pace, 12 * MIB, 2 ** 16), 0);
});

Deno.test("a transfer of a megabyte never pauses, and no other pauses over 200 times", async () => {
  const pace = new Pace({ now: () => 0 });
  pace.noteSmallRequest();
  for (const pieceBytes of [1460, 2 ** 14, 65_535, 2 ** 18, MIB]) {
    assert.equal(await pausesOf(pace, MIB, pieceBytes), 0);
    for (const size of [2 * MIB, 13 * MIB, 500 * MIB]) {
      const pauses = await pausesOf(pace, size, pieceBytes);
      assert.ok(pauses > 0 && pauses <= 200, `${pauses} pauses in ${size} bytes, by ${pieceBytes}`);
    }
  }
});

Deno.test("uploads, refused uploads and answers all give way after a small request, and arrive whole", async () => {
  let pauses = 0;
  class Counting extends Pace {
    stepFor(size) {
      const step = super.stepFor(size);
      return (bytes) => step(bytes)?.then(() => void pauses++);
    }
  }
  const pace = new Counting({ now: () => 0 });
  const [intake, outbox] = [new Intake(limits, pace), new Outbox(limits, pace)];
  const large = Uint8Array.from({ length: 2 * MIB }, (_, at) => at % 251);
  const assertWhole = (bytes) => assert.equal(Buffer.compare(bytes, large), 0);
  const post = (body) => new Request("http://kedge/", { method: "POST", body });
  const receive = async (body) => {
    using held = await intake.receive(post(body), new AbortController(), "topics", {
      poolFor: () => ({ checkRoom() {} }),
    });
    return held.bytes;
  };
  const transfers = [
    async () => assertWhole(await receive(large)),
    () => intake.discard(post(large), new Problem("busy", "")),
    async () => assertWhole(await new Response(outbox.handOut([plainPiece(large)])).bytes()),
  ];
  for (const transfer of transfers) await transfer();
  assert.equal(pauses, 0);
  await receive("{}");
  for (const transfer of transfers) {
    pauses = 0;
    await transfer();
    assert.ok(pauses > 0, String(transfer));
  }
});

serviceTest("an upload that is not being read waits at its client", async () => {
  const [offered, piece] = [256 * MIB, new Uint8Array(MIB)];
  const answer = Promise.withResolvers(), begun = Promise.withResolvers();
  const listener = await listenOnNode(
    async ({ body }) => {
      begun.resolve(await body.getReader().read());
      return answer.promise;
    },
    "127.0.0.1",
    0,
  );
  const socket = await Deno.connect({ hostname: "127.0.0.1", port: listener.port });
  await socket.write(
    new TextEncoder().encode(`POST / HTTP/1.1\r\nHost: kedge\r\nContent-Length: ${offered}\r\n\r\nx`),
  );
  await begun.promise;
  let sent = 0;
  while (sent < offered / 2) {
    const taken = await Promise.race([socket.write(piece).catch(() => 0), delay(500, 0)]);
    if (taken === 0) break;
    sent += taken;
  }
  socket.close();
  answer.resolve(new Response());
  listener.shutdown();
  assert.ok(sent < offered / 2, `The service took ${sent} bytes that nobody had asked for`);
});
