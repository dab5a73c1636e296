import { lazy } from "../../../core/lazy.ts";

const FIRST_SYLLABLE = 0xac00;
const LAST_SYLLABLE = 0xd7a3;
/** Syllables are numbered so that the remainder by 28 is the final consonant, or 0 for none. */
const FINALS = 28;
const [NIEUN, RIEUL, MIEUM, BIEUP, SSANG_SIOT] = [4, 8, 16, 17, 20];

/** What an ending may follow. */
type After = "any" | "consonant" | "vowel" | "vowelOrRieul";

/** Particles with their usual stacks, and the copula. Endings that close many nouns, such as 인 and 나, are left on. */
const NOUN_ENDINGS: Record<After, string> = {
  any:
    `의 도 만 만은 만을 만이 만의 만으로 만으로도 만큼 에 에는 에도 에만 에의 에서 에서는 에서도 에서만 에서의 에선 에게
    에게는 에게도 에게서 한테 한테는 한테도 께서 부터 부터는 까지 까지는 까지도 까지의 보다 보다는 보다도 처럼 마다 조차
    마저 밖에 입니다 입니까 인데 인데요 인가요 인지`,
  consonant:
    `이 은 을 과 과는 과도 과의 으로 으로는 으로도 으로만 으로의 으로서 으로써 으로부터 이나 이랑 이란 이라 이라고
    이라는 이라도 이라서 이라면 이다 이고 이며 이지만 이에요 이예요 이네요 이죠 이었다 이었고 이었던 이었어요 이었는데
    이었습니다`,
  vowel: `가 는 를 와 와는 와도 와의 랑 라고 라는 라도 라서 다 예요 에요 네요 였다 였고 였던 였어요 였는데 였습니다 이다
    이고 이며`,
  vowelOrRieul: "로 로는 로도 로만 로의 로서 로써 로부터",
};

/** Nouns that end like a shorter word with an ending. Most of two syllables are safe without being listed. */
const WHOLE_NOUNS = `고양이 어린이 원숭이 호랑이 거북이 달팽이 곰팡이 지팡이 젊은이 늙은이 쌍둥이 목걸이 귀걸이 옷걸이
  손잡이 떡볶이 물놀이 나들이 맞벌이 재떨이 글쓴이 길이 높이 깊이 넓이 놀이 먹이 종이 만족도 인지도 신뢰도 선호도
  지지도 난이도 해상도 완성도 정확도 중요도 의존도 활용도 신선도 제주도 경기도 강원도 충청도 전라도 경상도 울릉도
  한반도 지하철도 고속철도 태권도 고속도로 마이크로 메트로 캐나다 아젠다 베란다 플로리다 사이다 오키나와 정신과
  성형외과 산부인과 첫사랑 짝사랑 지난해 최소한 최대한 사물함 보관함 재협의 무혐의 문의 질의 발의 양도 별도 별로 비만
  문과 차이 올해 새해 이해 피해 크기 밝기 느낌`;
/** The last part of compounds, such as 민주주의 and 연구결과. */
const COMPOUND_HEAD = /..(?:주의|결과|효과|학과|속도|온도|피해|재해|손해|제한|기한|권한|역할)$/;
/** Nouns of one syllable that may lose any particle. Others would be found in words such as 결과 and 속도. */
const SHORT_NOUNS = `값 맛 집 책 돈 물 옷 밥 술 빵 색 향 질 양 힘 일 말 눈 손 발 몸 땅 꿈 삶 법 글 곳 팀 앱 폰 차 비 배
  개 잠 방 문 끝 뜻 핏 별 꽃 빛 길 쌀 쌈 것`;
/** Next to no noun has one of these as its second syllable, where it agrees with the first. */
const SURE_PARTICLE = /^[을를은에으]/;

/** Frequent predicates: the stem, its form in 아 or 어, and its form before a vowel where that is irregular. */
const PREDICATES = `좋/좋아 많/많아 작/작아 높/높아 낮/낮아 짧/짧아 얇/얇아 밝/밝아 맞/맞아 받/받아 찾/찾아 괜찮/괜찮아
  싫/싫어 넓/넓어 늦/늦어 먹/먹어 읽/읽어 있/있어 없/없어 같/같아 맛있/맛있어 맛없/맛없어 멋있/멋있어 재밌/재밌어
  재미있/재미있어 재미없/재미없어 크/커 쓰/써 예쁘/예뻐 이쁘/이뻐 나쁘/나빠 아프/아파 바쁘/바빠 슬프/슬퍼 빠르/빨라
  다르/달라 모르/몰라 싸/싸 비싸/비싸 느리/느려 걸리/걸려 기다리/기다려 보이/보여 느끼/느껴 나오/나와 보내/보내
  만나/만나 길/길어 만들/만들어 힘들/힘들어 쉽/쉬워/쉬우 어렵/어려워/어려우 가볍/가벼워/가벼우 무겁/무거워/무거우
  아쉽/아쉬워/아쉬우 귀엽/귀여워/귀여우 부드럽/부드러워/부드러우 두껍/두꺼워/두꺼우 시끄럽/시끄러워/시끄러우
  새롭/새로워/새로우 아름답/아름다워/아름다우 편하/편해 강하/강해 약하/약해 심하/심해 원하/원해`;

/** Verbs that make a predicate of the noun before them. */
const VERB_SUFFIXES = "하/해 하/하여 되/돼 되/되어 시키/시켜 드리/드려 스럽/스러워/스러우";

interface Ending {
  after: After;
  /** For a verb suffix, its dictionary form. */
  verb?: string;
}

const tables = lazy(() => {
  const endings = new Map<string, Ending>();
  for (const [after, list] of Object.entries(NOUN_ENDINGS) as [After, string][]) {
    for (const ending of split(list)) endings.set(ending, { after: endings.has(ending) ? "any" : after });
  }
  // The plural takes the particles that follow a consonant, and 로.
  for (const [ending, { after }] of [...endings]) if (after !== "vowel") endings.set(`들${ending}`, { after: "any" });
  endings.set("들", { after: "any" });
  for (const [form, verb] of split(VERB_SUFFIXES).flatMap(conjugate)) endings.set(form, { after: "any", verb });
  return {
    endings,
    predicates: new Map(split(PREDICATES).flatMap(conjugate)),
    nouns: new Set(split(`${WHOLE_NOUNS} ${SHORT_NOUNS}`)),
  };
});

/**
 * One key for the forms of a Korean word: a noun without its particles, copula or 하다, and a frequent predicate in its
 * dictionary form. It goes by rule and a few short lists, and leaves a word whole where a cut is doubtful.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * assert.deepEqual(["배송에서는", "만족해요", "좋은", "고양이"].map(koreanStem), ["배송", "만족", "좋다", "고양이"]);
 * ```
 */
export function koreanStem(word: string): string {
  if (finalOf(word) < 0) return word;
  const { endings, predicates, nouns } = tables();
  const isKnown = (noun: string): boolean => nouns.has(noun) || COMPOUND_HEAD.test(noun);
  if (isKnown(word)) return word;

  // The longest known noun wins, so that 고양이랑 is not 고양 with 이랑. Failing that, the longest ending does.
  let key = word;
  for (let cut = word.length - 1; cut > 0; cut--) {
    const tail = word.slice(cut);
    const ending = endings.get(tail);
    if (ending === undefined) continue;
    const stem = word.slice(0, cut);
    if (!agrees(stem, ending.after)) continue;
    if (ending.verb !== undefined && cut === 1) {
      // One syllable and 하다 is a word of its own, but 북한 and 피해 are no forms of one.
      if (tail.length > 1) key = stem + ending.verb;
    } else if (isKnown(stem)) {
      return stem;
    } else if (cut > 1 || SURE_PARTICLE.test(tail)) {
      key = stem;
    }
  }
  // The copula's 인 closes too many nouns to be cut anywhere but after 적.
  if (key.length > 3 && key.endsWith("적인")) return key.slice(0, -1);
  return predicates.get(word) ?? predicates.get(key) ?? key;
}

function agrees(stem: string, after: After): boolean {
  const final = finalOf(stem);
  // Latin letters do not show how they are said. After a digit, 만 and 도 are a number and a unit.
  if (final < 0) return /\p{L}$/u.test(stem);
  if (after === "consonant") return final !== 0;
  return after === "any" || final === 0 || (after === "vowelOrRieul" && final === RIEUL);
}

/** The common forms of an entry of `PREDICATES`, each with the dictionary form. */
function conjugate(entry: string): [form: string, dictionaryForm: string][] {
  const [stem, infinitive, irregular] = entry.split("/");
  const isClosed = finalOf(stem) !== 0 && finalOf(stem) !== RIEUL;
  const linking = irregular ?? (isClosed ? `${stem}으` : stem);
  // A final ㄹ drops before ㄴ and ㅂ.
  const beforeNieun = isClosed ? stem : withFinal(stem, 0);
  const formal = isClosed ? `${stem}습` : withFinal(stem, BIEUP);
  const join = (base: string, endings: string): string[] => split(endings).map((ending) => base + ending);
  const modifier = withFinal(linking, NIEUN);
  const forms = [
    infinitive,
    modifier,
    ...finalOf(stem) === RIEUL ? [] : [withFinal(linking, RIEUL), withFinal(linking, MIEUM)],
    ...join(stem, "다 다고 다는 다면 고 고요 구요 게 지 지만 지요 죠 던 더라고요 더라구요 도록 겠다 겠어요 겠습니다"),
    ...join(stem, "기 기도 기에 기를"),
    ...join(beforeNieun, "는 는데 는데요 는다 는지 네 네요"),
    ...join(formal, "니다 니까"),
    ...join(linking, "면 면서 며 려고"),
    ...join(withFinal(linking, 0), "니 니까 세요"),
    ...join(modifier, "데 데요 지 다 다고 다는 다면"),
    ...join(infinitive, "요 서 도 야"),
    ...join(withFinal(infinitive, SSANG_SIOT), "다 다고 다는 고 던 어 어요 는데 지만 네요 으나 으며 으면 습니다 음"),
  ];
  return forms.map((form) => [form, `${stem}다`]);
}

/** The final consonant of a word's last syllable: 0 if it has none, and −1 if the word does not end in Hangul. */
function finalOf(word: string): number {
  const code = word.charCodeAt(word.length - 1);
  return code >= FIRST_SYLLABLE && code <= LAST_SYLLABLE ? (code - FIRST_SYLLABLE) % FINALS : -1;
}

function withFinal(word: string, final: number): string {
  return word.slice(0, -1) + String.fromCharCode(word.charCodeAt(word.length - 1) - finalOf(word) + final);
}

function split(list: string): string[] {
  return list.split(/\s+/);
}
