// A remark tells the next denial what an earlier call did. That denial's reason goes into the ledger, so a remark names
// the rule that took the call, and never the call.

/** The first release's remarks quote the call. */
export function withoutCall(remark: string | undefined): string | undefined {
  if (typeof remark !== 'string') return undefined;
  return remark
    .replace(/^(The last attempt(?: at state .+?)?) \(.*\)(?= did not count)/s, '$1')
    .replace(/^It was open until this closed it again: .*/s, 'It was open until a call closed it again.');
}
