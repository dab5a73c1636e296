// What the kernels for text and their callers agree on. This file is both AssemblyScript and TypeScript.

// A scanned token is its run's number, shifted left to make room for these flags. They say what came before it.
/** Another token, with no punctuation or number between. */
export const FOLLOWS = 1;
/** A hyphen. */
export const AFTER_HYPHEN = 2;
export const AFTER_COLON = 4;
/** The end of a sentence, a colon or a line break. */
export const OPENS_SENTENCE = 8;
export const OPENS_LINE = 16;
export const FLAG_BITS = 5;
export const FLAGS = 31;
/** Stands for a token that is to be taken out. */
export const REMOVED = -1;

// The kinds of character. A run starts with one of the first two, and goes on through the first three.
export const LETTER = 1;
export const DIGIT = 2;
export const MARK = 3;
/** An apostrophe, an underscore or a middle dot, which is part of a run only inside it. */
export const INNER = 4;
export const UNSPACED_LETTER = 5;
/** A space, a line break or a hyphen, which a phrase may hold. */
export const GAP = 6;
export const OTHER = 7;

// The places in a scanner's state.
/** The next byte, and how many more bytes than UTF-16 units came before it. */
export const AT = 0;
export const SURPLUS = 1;
export const NEXT_FLAGS = 2;
/** How many there are of tokens, of runs, and of bytes in the runs' spellings. */
export const TOKENS = 3;
export const RUNS = 4;
export const SPELT = 5;
/** Six random numbers. No result depends on them. They keep prepared text from making every hash collide. */
export const SEEDS = 6;

// Models keep hashes of tokens, so these may never change.
/** How many words in a row make a shingle. People who write on their own seldom agree on so many. */
export const SHINGLE = 8;
export const HASH_BASE = 0x01000193;
