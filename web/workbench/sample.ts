// Made-up support tickets, so that the page can be tried with nothing at hand.

/** For each team: what is wrong, more about it, and what is asked. */
const TEAMS: Record<string, string[]> = {
  billing: [
    "My credit card was charged twice|The latest invoice shows the wrong amount|A payment was taken after I cancelled my subscription|The monthly charge went up without notice|Our invoice is missing the tax number",
    "The bank statement lists both payments|The subscription price should include our discount|Accounting cannot approve the invoice as it is|I paid by credit card and have the receipt|The billing page shows a different amount",
    "Please refund the extra charge|Could you send a corrected invoice|I would like a refund to my card|Please cancel the next payment",
  ],
  delivery: [
    "My parcel has not arrived|The tracking number shows no movement|The courier left the package at the wrong address|Delivery is a week late|The package arrived with a crushed box",
    "Tracking says the parcel is still at the depot|The courier claims nobody was at the door|I chose express shipping for this order|A neighbour saw the driver pass without stopping|The shipping address on the order is correct",
    "Please ask the courier to find the parcel|Can you arrange a new delivery date|Please ship the order again|Could I collect the package from the depot",
  ],
  accounts: [
    "I cannot log in to my account|The password reset link has expired|My account is locked after three attempts|The verification code never reaches my phone|Someone changed the email address on my account",
    "The login screen rejects my new password|I checked my spam folder for the reset email|Two-factor authentication was set up on my old phone|My username is not recognised at login|I received a security alert about a strange login",
    "Please unlock my account|Could you send another verification code|Please reset my password|I need access to my account restored",
  ],
  app: [
    "The app crashes as soon as it opens|The screen freezes since the latest update|Sync fails with an error message|The Android app drains my battery|Notifications stopped working on my tablet",
    "I reinstalled the app and cleared the cache|The previous version had no such bug|A screenshot of the error message is attached|It crashes on both Android and my tablet|Restarting the device fixes sync for a minute",
    "Is a fix planned for the next update|Please pass this bug to the developers|Can I install the previous version|Would the crash log help",
  ],
  returns: [
    "The jacket is a size too small|The shoes do not fit|The colour of the shirt differs from the photo|A seam of the dress came apart after one wash|I received the wrong size",
    "The item is unworn and still has its tags|I followed the size chart exactly|The fabric feels thinner than described|The sleeves are tight although I wear medium|It was a gift and the order is a month old",
    "Can I exchange it for a larger size|Please send a return label|I would like to return the item for store credit|Is an exchange for another colour possible",
  ],
  internet: [
    "The wifi connection drops every evening|Our internet speed is far below the plan|The router shows a red light|There is no signal in the upstairs rooms|We have had a broadband outage since the storm",
    "I restarted the router and checked the cable|A speed test shows slow downloads|Video calls lose the connection constantly|The modem works for an hour and then the network vanishes|A neighbour on the same network has the outage too",
    "Could an engineer check the line|Please send a replacement router|When will the connection be stable again|Would a wifi booster improve the signal",
  ],
};

const TICKETS = 900;
/** More tickets in some months, from 0: returns and parcels around Christmas, and a bad release in June. */
const RUSHES: Record<string, Record<number, number>> = {
  returns: { 0: 14, 1: 5 },
  app: { 5: 22, 6: 10, 7: 3 },
  delivery: { 9: 3, 10: 10, 11: 20 },
};

export function sampleFile(): File {
  let state = 1;
  const pick = <Item>(items: Item[]): Item => items[(state = state * 48271 % 0x7fffffff) % items.length];
  const teams = Object.keys(TEAMS);
  const rows = Array.from({ length: TICKETS }, (_, at) => {
    const date = new Date(Date.UTC(2024, 0, 1 + Math.floor(366 * at / TICKETS)));
    // Some teams get more tickets than others, and some tickets stray into a second subject.
    const team = pick(
      teams.flatMap((team, rank) => new Array<string>(8 - rank + (RUSHES[team]?.[date.getUTCMonth()] ?? 0)).fill(team)),
    );
    const parts = [[team, 0], [team, 1], [pick([team, team, team, pick(teams)]), 1], [team, 2]] as const;
    const sentences = new Set(parts.map(([team, part]) => pick(TEAMS[team][part].split("|"))));
    const text = [...sentences].map((sentence) =>
      sentence + (/^(Could|Can|Is|Would|When) /.test(sentence) ? "?" : ".")
    );
    return `T-${1001 + at},${date.toISOString().slice(0, 10)},${team},${text.join(" ")}\n`;
  });
  return new File(["id,date,team,text\n", ...rows], "Made-up tickets.csv");
}
