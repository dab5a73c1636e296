/** English words that carry no subject. General lists also drop words such as "computer" and "bill", which do. */
export const ENGLISH: Record<string, string> = {
  determiners: `a all an another any both each either enough every few fewer least less many more most much neither no
    none other others own same several some such that the these this those`,
  possessives: `his its my our their your`,
  pronouns: `anybody anyone anything everybody everyone everything he her hers herself him himself i it itself me mine
    myself nobody nothing one ones ours ourselves she somebody someone something theirs them themselves they us we what
    whatever which whichever who whoever whom whose you yours yourself yourselves`,
  prepositions: `about above across after against along amid among amongst around as at before behind below beneath
    beside besides between beyond by despite down during except for from in inside into like near of off on onto out
    outside over per since through throughout till to toward towards under unlike until unto up upon via with within
    without`,
  conjunctions: `although and because but how if lest nor or so than though unless when whenever where whereas whereby
    wherever whether while whilst why yet`,
  auxiliaries: `am are be been being can cannot could did do does doing done had has have having is may might must ought
    shall should was were will would`,
  contractions: `ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't he'd he'll i'd i'll i'm i've
    isn't it'll let's mustn't she'd she'll shouldn't they'd they'll they're they've wasn't we'd we'll we're we've
    weren't won't wouldn't you'd you'll you're you've`,
  splitContractions: `aren couldn didn doesn don hadn hasn isn ll re shouldn ve wasn weren wouldn`,
  adverbs:
    `again ago almost already also always anywhere away else elsewhere even ever everywhere far further hence here
    hereby herein heretofore herewith hitherto however indeed instead just maybe merely moreover never nevertheless not
    now often once only otherwise perhaps quite rather really sometimes somewhere soon still then there thereafter
    thereby therefore therein thereof thereto thus together too very well yes`,
  lightVerbs: `became become becomes came come comes get gets getting give given gives go goes going gone got let made
    make makes making put said say saying says seem seemed seems take taken takes told took went`,
  numerals: `two three four five six seven eight nine ten first second third last next`,
  abbreviations: `eg etc ie mr mrs ms`,
  // Not "ill", "id", "wed", "hell", "shell", "shed" or "lets", which are words in their own right.
  typedContractions: `aint arent cant couldnt didnt doesnt dont hadnt hasnt havent heres hes im isnt itll ive mustnt
    shes shouldnt thats theres theyd theyll theyre theyve wasnt werent weve whats whos wont wouldnt youd youll youre
    youve`,
  chat: `bc coz cuz gonna gotta tho thru til ur wanna`,
};
