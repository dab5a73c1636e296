import { DEFAULT_ENCODERS } from "../../meaning/defaults.ts";
import { machineHost } from "../../runtimes/encoder_host.ts";

export const { english } = DEFAULT_ENCODERS;
export const silent = () => () => {};

/** The real model's files, from the usual cache. */
export const englishFiles = async () => (await machineHost(1).read(english.name, english.revision, silent)).files;

const SUBJECTS = [
  [
    ["Feed my {}", "The vet saw our {}", "A {} with soft fur", "The {} has fleas"],
    "dog cat rabbit puppy kitten pony ferret goat lamb mouse",
  ],
  [
    ["Cancel my {}", "The bank refused our {}", "Interest on the {}", "The {} is overdue"],
    "loan mortgage overdraft payment debt invoice bond deposit credit pension",
  ],
];

/** Forty texts about animals, and then forty about money. */
export const NOTES = SUBJECTS.flatMap(([wordings, things]) =>
  wordings.flatMap((wording) => things.split(" ").map((thing) => wording.replace("{}", thing)))
);
