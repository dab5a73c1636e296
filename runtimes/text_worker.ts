// Where each of the Workers starts that read a large text.
import { batchInbox } from "../corpus/text/batches/batch.ts";
import { detectPlatform } from "./detect.ts";

const platform = detectPlatform();
platform.listen(batchInbox(platform.reply));
