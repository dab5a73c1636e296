// AssemblyScript: what a pass knows of each topic. `vectors` holds these, each for four topics at a time, so one pointer
// walks them all.
export const COL_PRIOR = 0;
/** 1 / the topic's total. */
export const SCALE = 16;
/** The row prior, scaled. */
export const ROW_FLOOR = 32;
/** The row bonus, scaled. */
export const ROW_BONUS = 48;
/** From one four topics to the next. */
export const NEXT = 64;
