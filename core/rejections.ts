/** Until disposal, a rejection that nobody handles does not end the program if its reason `isHarmless`. */
export type ExcuseRejections = (isHarmless: (reason: unknown) => boolean) => Disposable;
