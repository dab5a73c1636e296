// Many people can ask, report or threaten in the same words. So repeated text is boilerplate only if it also has the form
// of a notice, or of a form's labels. A footer that stays makes a dull topic, but a complaint that goes is never seen.
import { lazy } from "../../../core/lazy.ts";
import { spellPair } from "../folding.ts";
import { AFTER_COLON, FLAG_BITS, FOLLOWS, OPENS_SENTENCE, type Scanned } from "../scanning/tokens.ts";
import { SHINGLE } from "./hashing.ts";

/** What notices say and their readers do not, as patterns over words in lower case. "…" stands for a few words. */
const NOTICES = `
  (?:this|these) … (?:e ?mails?|messages?|communication|transmission) … (?:confidential|privileged|intended|scanned|automatically)
  (?:intended|named) (?:recipient|addressee)|(?:notify|contact|inform|tell|recognize|know) the sender|(?:received|reached) … in error
  (?:use|disclosure|copying|distribution|reproduction) … (?:prohibited|forbidden|unlawful)|accepts? (?:no|any) (?:liability|responsibility)
  (?:views|opinions) … (?:expressed|necessarily)|^(?:disclaimer|confidentiality notice)|not constitute … (?:advice|offer|contract)
  (?:e ?mail|mail|message) (?:originated|came|comes|is|was sent) from (?:outside|an external)|^(?:caution )?external(?: e ?mail| sender| caution|$)
  do not (?:reply to this|click (?:on )?(?:any )?links)|automated (?:message|e ?mail|reply)|before printing|virus free|checked for viruses
  rights reserved|^copyright(?! (?:claim|strike|infr|viol))|written permission of|registered (?:office|address|in england|trademark)
  company (?:registration|number)|authori[sz]ed and regulated|(?:ltd|llc|gmbh|plc|inc)$|terms (?:and conditions )?apply
  ^to (?:unsubscribe|opt out|stop receiving)|unsubscribe (?:here|at any time)|^click here|(?:received|receiving) this … because
  (?:update|manage) your (?:\\S+ )?preferences|in your browser$|^subscribe (?:for|now|today|to our)|sign up (?:for|to) our
  (?:visit|read|see|view|join|download|contact) our|(?:follow|like) us on|^read more|^the post … appeared first on
  thanks? (?:you )?for (?:choosing|shopping)|how (?:would you rate|did we do)|uses cookies|excuse … (?:brevity|typos|typing)
  diese (?:e mail|nachricht) … (?:vertraulich|irrtümlich)\\S*|rechte vorbehalten|sitz der gesellschaft|handelsregister|geschäftsführer$
  (?:richtige|beabsichtigte) (?:adressat|empfänger)|unerlaubte kopieren|ce (?:message|courriel) … confidentiel\\S*|droits réservés
  este (?:mensaje|correo) … confidencial\\S*|derechos reservados|esta mensagem … confidencia\\S*|direitos reservados
  questo messaggio … riservat\\S*|diritti riservati|dit bericht … vertrouwelijk\\S*|rechten voorbehouden
  сообщение … конфиденциальн\\S*|права защищены`;
const UNSPACED_NOTICES = /邮件.{0,12}[保机]密|指定收件人|版权所有|無断転載|メール.{0,20}機密/;
const DEVICE =
  /^(?:(?:sent (?:from|via|using|with)|get|envoyé de|enviado (?:desde|do)|inviato da|von meinem|отправлено с)(?: \S+){0,3} (?:\S*phone|ipad|tablet|android|ios|galaxy|blackberry|mobile|device|outlook|windows)(?: gesendet)?|发自我的 ?\S+)$/;
/** A notice speaks for a firm. */
const FIRST_PERSON =
  /(?:^| )(?:i(?:'\w+)?|me|my|ich|mein\S*|mi[rs]?|mich|je|m[ao]n?|mes|meu|minha|ik|mijn|я|мне|мо[йяи])(?: |$)|我(?!们)/;
/** A line of so many words that ends with no punctuation goes on in the next. */
const WRAPPED_LINE = 7;
/** One label alone, as in "Damaged parcel: …", may say what the document is about. */
const LABELS = { fewest: 2, words: 4 };

const notice = lazy(() => {
  const forms = NOTICES.trim().replace(/\n */g, "|").replaceAll("… ", "(?:\\S+ ){0,12}?");
  return new RegExp(`(?:^| )(?:${forms})(?: |$)|${UNSPACED_NOTICES.source}`);
});

export type Span = [from: number, to: number];

export function spellSpan({ tokens, runs }: Scanned, [from, to]: Span): string {
  const words = Array.from(tokens.subarray(from, to), (token) => runs[token >> FLAG_BITS]);
  return words.map((word, at) => at === 0 ? word : spellPair(words[at - 1], word).slice(words[at - 1].length)).join("");
}

/** The boilerplate among the `repeated` spans of a document that ends at `end`. Nothing that `kept` matches is. */
export function findNotices(text: Scanned, repeated: Span[], end: number, kept?: RegExp): Span[] {
  const [notices, labels]: Span[][] = [[], []];
  for (const span of repeated) {
    let isInNotice = false;
    for (const sentence of sentencesIn(text.tokens, span)) {
      const [from, to] = sentence;
      const said = spellSpan(text, sentence);
      const isOwn = (kept && said.search(kept) >= 0) || (FIRST_PERSON.test(said) && !DEVICE.test(said));
      // A notice goes on through its longer sentences.
      isInNotice = !isOwn && (DEVICE.test(said) || notice().test(said) || (isInNotice && to - from >= SHINGLE));
      const isLabel = to < end && text.tokens[to] & AFTER_COLON && text.tokens[from] & OPENS_SENTENCE;
      if (isInNotice) notices.push(sentence);
      else if (!isOwn && isLabel && to - from <= LABELS.words) labels.push(sentence);
    }
  }
  return labels.length >= LABELS.fewest ? notices.concat(labels) : notices;
}

function* sentencesIn(tokens: Int32Array, [start, end]: Span): Generator<Span> {
  let [sentence, line] = [start, start];
  for (let at = start + 1; at < end; at++) {
    if ((tokens[at] & OPENS_SENTENCE) === 0) continue;
    if ((tokens[at] & FOLLOWS) === 0 || at - line < WRAPPED_LINE) yield [sentence, sentence = at];
    line = at;
  }
  yield [sentence, end];
}
