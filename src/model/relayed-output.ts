// A client records what an entry prints on stderr. So the dispatcher prints there what each of its hooks printed, and
// the output of every hook can be read from the client's record, without hookctl storing any.

import { isObject, tryParseJson } from '../support/json.js';

export interface RelayedOutput {
  hook: string;
  stdout: string;
  stderr: string;
}

const LEAD = 'hookctl output: ';

export const relayLine = (output: RelayedOutput) => `${LEAD}${JSON.stringify(output)}\n`;

export function relayedIn(stderr: string): RelayedOutput[] {
  return (stderr.includes(LEAD) ? stderr.split('\n') : []).flatMap((line) => {
    const value = line.startsWith(LEAD) ? tryParseJson(line.slice(LEAD.length)) : undefined;
    return isObject(value) ? { hook: `${value.hook}`, stdout: `${value.stdout}`, stderr: `${value.stderr}` } : [];
  });
}
