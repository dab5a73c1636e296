import { openStation } from "./jobs/station.ts";

const receive = openStation((message, transfer) => self.postMessage(message, { transfer }));
self.onmessage = ({ data }: MessageEvent): void => receive(data);
