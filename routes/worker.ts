import { runJobs } from "./jobs/runner.ts";

const receive = runJobs((message, transfer) => self.postMessage(message, { transfer }));
self.onmessage = ({ data }: MessageEvent): void => receive(data);
