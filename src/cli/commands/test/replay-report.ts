// A long history can hold more blocked calls than fit in memory, so each is printed as it is found.

import { describeCall, maskedInput } from '../../../history/describe.js';
import { maskSecrets } from '../../../support/secrets.js';
import { count, oneLine } from '../../../support/text.js';
import { localTime } from '../../../support/time.js';
import type { ReplayDecision } from '../../../testing/replay.js';
import { paint, print } from '../../output.js';

interface ReplayTotals {
  replayed: number;
  sessions: number;
  damaged: number;
}

interface ReplayReport {
  add(decided: ReplayDecision): void;
  end(totals: ReplayTotals): void;
}

const VERBS = { deny: 'would block', ask: 'would ask about', warn: 'would warn of' };

const reasonShown = ({ reason }: ReplayDecision) => String(maskSecrets(reason));

export function textReport(): ReplayReport {
  const tallies = new Map<string, number>();
  let last: ReplayDecision['session'] | undefined;
  return {
    add(decided) {
      const { session, time, hook, decision, call } = decided;
      if (session !== last) print(paint('bold', `Session ${oneLine(session.id)}`));
      last = session;
      const when = paint('dim', localTime(new Date(time).toISOString()));
      print(`  ${when}  ${call ? oneLine(describeCall(call), 160) : 'A prompt'}`);
      print(`    ${paint('yellow', `"${hook}" ${VERBS[decision]} it:`)} ${oneLine(reasonShown(decided), 300)}`);
      const key = `"${hook}" ${VERBS[decision]}`;
      tallies.set(key, (tallies.get(key) ?? 0) + 1);
    },
    end({ replayed, sessions }) {
      const found = [...tallies].map(([what, times]) => `${what} ${times}`).join(', ') || 'nothing would be blocked';
      print(`${last ? '\n' : ''}Replayed ${count(replayed, 'tool call')} of ${count(sessions, 'session')}: ${found}.`);
    },
  };
}

/** The shape of `test --replay --json`. */
export function jsonReport(): ReplayReport {
  const warned: string[] = [];
  let separator = '';
  process.stdout.write('{"blocked":[');
  return {
    add(decided) {
      const { session, time, event, hook, decision, call } = decided;
      const text = JSON.stringify({
        session: session.id,
        client: session.client,
        time: new Date(time).toISOString(),
        event,
        hook,
        decision,
        reason: reasonShown(decided),
        tool: call?.tool_name,
        input: call && maskedInput(call),
      });
      if (decision === 'warn') return void warned.push(text);
      process.stdout.write(`${separator}\n${text}`);
      separator = ',';
    },
    end: (totals) => print(`],\n"warned":[${warned.join(',\n')}],\n${JSON.stringify(totals).slice(1)}`),
  };
}
