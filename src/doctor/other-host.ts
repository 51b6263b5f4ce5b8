// Two programs may read one folder of hooks. Doctor knows the protocol of one, and a script may be written for the other.

import { CLIENTS } from '../clients/index.js';
import { hookCodes } from './analysis/hook-code.js';
import { absentToolName } from './analysis/tool-names.js';
import type { DoctorContext } from './context.js';
import type { Finding } from './finding.js';
import { protocolOf } from './hooks.js';
import type { FindingId } from './rules/index.js';

const PROTOCOL_RULES: readonly FindingId[] = ['input-misread', 'reply-ignored'];

/** What holds only under a host that the script is not for is a note. */
export function forItsHost(finding: Finding, context: DoctorContext): Finding {
  if (!PROTOCOL_RULES.includes(finding.id)) return finding;
  const hook = context.hooks.find(({ id }) => id === finding.hook);
  const host = hook && protocolOf(hook).otherHost;
  const hookCode = host && hookCodes(context).find((each) => each.hook === hook);
  if (!hook || !host || !hookCode || finding.message.includes(host.title)) return finding;
  const { all, own } = hookCode;
  // A hook that waits for a tool which neither host has fails under both, and never gets to its reply.
  const isDead = finding.id === 'reply-ignored' && own.some((code) => absentToolName(code, hookCode));
  if (!host.isTargetOf(all.map(({ bare }) => bare).join('\n')))
    return isDead ? { ...finding, severity: 'info' } : finding;
  const limit = `That holds in ${CLIENTS[hook.client].title}, and the script is written for ${host.title}.`;
  return { ...finding, severity: 'info', message: `${finding.message} ${limit}` };
}
