/** English turns up in every language, in titles and quotations. */
export const BORROWED_STOPWORDS: readonly string[] = "the of and with from for that this you to".split(" ");

/** Prepositions, determiners, auxiliaries and linking words that the published lists lack. */
export const MISSING_STOPWORDS: Record<string, string> = {
  de:
    `laut pro per via trotz samt innerhalb außerhalb aufgrund angesichts mehrere mehreren mehrerer jeweils könne könnten
    müsse müsste müssten solle wolle dürfe dürfte dürften wären lassen lässt ließ zudem zuvor bislang derzeit weiterhin
    dennoch somit sogar sowohl obwohl bevor falls ebenfalls insgesamt mindestens zumindest fast eher eigentlich`,
  ja: `ください くだ さい でし でした ました ません でしょう ている ていた という といった として について による により
    そして しかし だった られる ところ あります います なります`,
  zh: "两个 三个 三大 第一 第二 没有 已经 可能 将会 成为 进行 目前 不会 不能 应该 是否 正在",
};
