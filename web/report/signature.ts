/** Whether a file that starts so is a report. */
export function startsAsReport(start: string): boolean {
  return /Content-Security-Policy.*\n<title>Kedge<\/title>/.test(start.slice(0, 1000));
}
