import PUBLISHED from "stopwords-iso/stopwords-iso.json" with { type: "json" };
import { fold } from "../folding.ts";

/** The languages whose lists come from `stopwords-iso`, each with the words in its list that must stay in a text. */
const CONTENT_WORDS: Record<string, string> = {
  af: "dag ma sien",
  bg: `автентичен бивш бивша бившо благодаря внимава време главен главна главно глас година години годишен ден днес
    дни добра добре добро добър евтин еднаква еднакви еднакъв екип живот забавям заспал лесен лесно лош май мек месец
    мокър момента нов нова нови новина равен равна син смях утре харесва хиляди часа юмрук`,
  br: `amzer anvet aon aotren berr berzh bev bevet bihan blam bouez boull bras brasañ brav bres brokenn bronn brutal
    buhezek c'horre c'houst chaous chik danvez daol daonet dastrewiñ dehou den dibar difer digor digoret dispar
    distank dister disterañ disterig distro doare doue douetus douez doug eeun emporzhiañ espar estlamm estrañj fall
    fed feiz fin fouilhezañ gast gein ger glan gloev goll gouez goust gwashoc'h gwell gwirionez gêr harz heuliañ
    heverk hiziv hirie hirio hoaliñ isurzhiet kaer kalon keloù kein komprenet komz kont korf koust krampouezh kreiz
    laez laoskel laouen lec'h lein leun leuskel lew lusk mac'hat mac'hañ mad maez maksimal marzh mat merkapl minimal
    moan moaniaat mod naturel nerzh nevez niverus ordinal penn perc'hennañ permetiñ picher pign pikol poelladus pok
    pourc'henn regennoù rener rentañ resis rouez sac'h sant sav sell sellit skignañ skoaz skouer soñj speriañ spririñ
    stad stlabezañ stop stranañ strewiñ strishaat stumm sujed taer tailh talvoudegezh tanav taol techet telt teltenn
    ti toull tremenet trugarez tud uhel uhelañ urzh vat vihan vihanañ vrasañ well youadenn youc'hadenn youc'hou`,
  ca: `baix consegueixo conseguim conseguir consigueix consigueixen consigueixes dalt estat llarg mal mode sabem saben
    saber sabeu sap saps semblant semblants ús`,
  da: "far god godt hej lav lille mand ny nyt se ser ses stor store tag",
  eo: "adiaŭ bonan doktoro feliĉan fraŭlino sinjorino sinjoro",
  et: "",
  eu: "",
  ga: "",
  gl: "",
  gu: "ઉભા ઊંચે ઊભું રૂા",
  ha: "lokacin",
  hy: "",
  ku: "",
  la: "re rebus rem res",
  lv: "droši",
  sk: "dnes",
  sl: `april avgust dan danes datum december dober dobra dobri dobro dolg dolga dolgi februar gospa gospod januar
    julij junij jutri kratek kratka kratke kratki lahka lahke lahki lep lepa lepe lepi lepo leto maj majhen majhna
    majhni marec mesec narobe nedelja nocoj november odprt odprta odprti oktober petek poln polna polni polno
    ponedeljek pozdravljen pozdravljeni prava prave pravi pravo prazen prazna prazno primer pripravljen pripravljena
    pripravljeni reč september slab sobota sreda srednja srednji stran stvar težak težka težki težko torek velik
    velika veliki visok visoka visoke visoki včeraj zaprta zaprti zaprto četrtek`,
  so: "albaabkii",
  st: "",
  sw: "kima kubwa mdogo mkubwa muda nonkungu sauti watu",
  tl: "bababa bago katiyakan kulang likod mahusay paggawa panahon paraan",
  yo: "bẹ̀rẹ̀ ńlá ẹmọ́ ọjọ́",
  zu: "kahle",
};

/** Common function words that those lists lack. */
const MISSING_WORDS: Record<string, string> = {
  af: `alle ander baie deur hier hierdie daardie daar geen het hoe hul julle meer moet nog nooit nou of omdat onder
    ook oor sonder tot tussen waar wees wie wil word`,
  bg: "бъда като която който които нея него тази тези този това щеше ги си сред никога",
  da: "efter mellem gennem hele hvilke hvilket ifølge inden omkring samme samt siden uden",
  et: `ainult all aga ega ehk enam enne ilma ise juba ka kelle kes kogu koos kuid kuidas kus küll meie mille mitte
    nagu need neid nende ning nüüd oleks olema olid olla olnud pärast saab seal sest tema vaid vastu veel või väga üks
    üle`,
  eu: "baita baino baldin behar bere beren bi buruz daude dela den diren gabe gero gure nahiz oso zure",
  ga: "ach aige aici ann atá bhfuil bheith bhí beidh cé eile freisin leo níl raibh seo sin tá uile",
  gl: `ata cada como contra entre era fai máis nada nin nunca onde outra outras outro outros porque sen sempre son só
    toda todas todo todos xa`,
  hy: "այլեւ այսինքն ավելի բայց դա եթե ինչ ինչպես իրենց մասին մեր միայն նրանց ոչ որի սա չէ չի չեն եւ",
  la: `atque ea eius enim eo eorum eos esse eum id ille illa illud inter ipse is nam ne nisi nos post pro quid quia
    quoque se sine sit sub tu vos`,
  lv: "es jūs kas kur kura kuri kurš man mēs nav sava savu tas tie to tu viņa viņi viņš viņu šis šo šī ļoti",
  sk: "nikdy veľmi",
  sw: "au hii hili hizo huo huyo kuhusu si ambao ambayo ambaye",
};

/** The lists also have abbreviations and hyphenated words, which the scanner would split. */
const TOKEN = /^\p{L}[\p{L}\p{M}]*(?:'\p{L}+)*$/u;

export const PUBLISHED_LANGUAGES: readonly string[] = Object.keys(CONTENT_WORDS);

/** The function words of one of `PUBLISHED_LANGUAGES`. */
export function publishedWords(language: string): string[] {
  const content = new Set(CONTENT_WORDS[language].split(/\s+/));
  const listed = (PUBLISHED as Record<string, string[]>)[language];
  // Normalising first makes an apostrophe of the one in Afrikaans "ŉ".
  const words = fold(`${listed.join(" ")} ${MISSING_WORDS[language] ?? ""}`.normalize("NFKC")).split(/\s+/);
  return words.filter((word) => TOKEN.test(word) && !content.has(word));
}

/** Whether a language's published list has any of some words. It is several times as quick as making our own of it. */
export function isPublishedAmong(language: string, words: { has(word: string): boolean }): boolean {
  return (PUBLISHED as Record<string, string[]>)[language].some((word) => word.length > 1 && words.has(word));
}
