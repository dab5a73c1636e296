import assert from "node:assert/strict";
import { koreanStem } from "../../corpus/text/forms/korean.ts";

function assertKeys(formsByKey: Record<string, string>): void {
  for (const [key, forms] of Object.entries(formsByKey)) {
    for (const form of [key, ...forms.split(" ")]) assert.equal(koreanStem(form), key, form);
  }
}

Deno.test("a Korean noun loses its particles, its plural and the copula", () => {
  assertKeys({
    "배송": "배송이 배송을 배송은 배송에서는 배송들이 배송도 배송의 배송으로 배송과 배송까지 배송입니다 배송이에요",
    "학교": "학교가 학교를 학교는 학교와 학교로 학교에서도 학교들 학교다 학교였다 학교예요 학교이다",
    "서울": "서울로 서울이 서울로부터",
    "맛": "맛이 맛은 맛도 맛을 맛이랑",
    "숲": "숲을 숲은 숲에서 숲으로",
    "효과적": "효과적인 효과적으로 효과적이다",
    "tv": "tv를 tv가 tv에서",
  });
});

Deno.test("the forms of a Korean predicate share a key", () => {
  assertKeys({
    "만족": "만족합니다 만족해요 만족한 만족했어요 만족하고 만족하는 만족스러워요 만족스럽습니다",
    "사용": "사용된다 사용되는 사용됐다 사용되었습니다 사용하기 사용할 사용하여",
    "좋다": "좋아요 좋습니다 좋은 좋고 좋네요 좋았어요 좋은데 좋으면",
    "빠르다": "빨라요 빠른 빠르고 빠릅니다 빨랐어요",
    "어렵다": "어려워요 어려운 어렵습니다 어려웠다",
    "만들다": "만든 만드는 만듭니다 만들었다",
    "편하다": "편해요 편한 편합니다",
    "착하다": "착해요 착하고",
  });
});

Deno.test("a Korean noun that only ends like a particle stays whole, and its own forms join it", () => {
  const nouns =
    `고양이 어린이 사과 결과 회의 국가 평가 전문가 도로 속도 마을 가을 아이 차이 길이 종이 휴가 정도 문의 불만
    아들 사랑 바다 북한 피해 크기 만족도 고속도로 민주주의 연구결과 디자인 코로나 우크라이나 캐나다`.split(/\s+/);
  for (const noun of nouns) {
    const endsInVowel = (noun.charCodeAt(noun.length - 1) - 0xac00) % 28 === 0;
    const particles = `${endsInVowel ? "가 를 는 와 로 랑 다 라고" : "이 을 은 과 이랑 이다"} 의 도 에서는 들이 입니다`;
    assertKeys({ [noun]: particles.split(" ").map((particle) => noun + particle).join(" ") });
  }
});

Deno.test("koreanStem() leaves other scripts and numbers as they are", () => {
  for (const word of ["", "delivery", "配送", "доставка", "ㅋㅋ", "100만", "constructor", "𐐨"]) {
    assert.equal(koreanStem(word), word);
  }
});
