// Where each of the CPU backend's Workers starts.
import { helperInbox } from "../cpu/threads/helper.ts";
import { detectPlatform } from "./detect.ts";

detectPlatform().listen(helperInbox());
