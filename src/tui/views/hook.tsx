import type { EvidenceState, HookStatus } from '../../evidence/hook-status.js';
import { formatDuration } from '../../support/duration.js';
import { formatPlace } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { ago } from '../../support/time.js';
import { Field } from '../components/field.js';
import { Spread } from '../components/spread.js';
import { Text, type Tint } from '../components/text.js';
import { statusLabel } from '../listings/hooks.js';

// How one hook looks in the Hooks view.

const EVIDENCE_TINTS: Record<EvidenceState['state'], Tint> = {
  seen: { color: 'green' },
  waiting: { dimColor: true },
  missing: { color: 'red' },
  unknown: { color: 'yellow' },
};

export function HookLabel({ hook, isOwn }: { hook: HookStatus; isOwn: boolean }) {
  const { id, position, lastRun, medianMs, recorded, runsFrom, tokens } = hook;
  const notes = [
    !isOwn && hook.source,
    hook.profiles && `only in ${hook.profiles.join(' and ')}`,
    hook.match,
    hook.parallel && 'parallel',
    hook.cleanup && 'cleanup',
    hook.required && 'required',
    position === null && (recorded ? 'standalone' : isOwn && 'direct'),
  ];
  const median = medianMs === null ? '' : formatDuration(medianMs);
  const { word, colour } = statusLabel(hook);
  const left = (
    <>
      <Text color="cyan">│</Text>
      <Text dimColor>{String(position ?? '·').padStart(2)} </Text>
      {id}
      <Text dimColor>{`  ${notes.filter(Boolean).join(', ')}`}</Text>
    </>
  );
  const right =
    runsFrom && !lastRun && !word ? (
      <Text dimColor>never run</Text>
    ) : (
      <>
        <Text
          dimColor
        >{`${tokens ? `~${tokens} tok  ` : ''}${runsFrom ? ago(lastRun) : ''} ${median.padStart(6)} `}</Text>
        <Text color={colour}>{word.padEnd(9)}</Text>
      </>
    );
  return <Spread left={left} right={right} keep={24} />;
}

export function describeAction({ type, run }: Pick<HookStatus, 'type' | 'run'>): string {
  if (type === 'builtin') return `the built-in ${run}`;
  return type === 'command' ? (run ?? '') : `a hook of type ${type}${run ? `: ${run}` : ''}`;
}

function describeOrder({ position, parallel, cleanup, last, next, recorded, source }: HookStatus): string {
  const outside = recorded ? 'standalone, outside the chain' : 'up to the client';
  const parts = [
    position === null ? outside : `number ${position} of the chain`,
    parallel && 'starts with its neighbours',
    cleanup && (last ? 'a cleanup hook, after the hooks of every source' : 'a cleanup hook'),
    /^(skill|agent):/.test(source) && 'only while that is in use',
    next.length > 0 && `then ${next.join(', ')}`,
  ];
  return parts.filter(Boolean).join('; ');
}

function describeLastRun({ runsFrom, runsInferred, lastRun, lastOutcome, runs, medianMs }: HookStatus): string {
  if (!runsFrom) return 'not recorded by the client; "record: true" records it';
  if (!lastRun) return 'never';
  const median = medianMs === null ? '' : `, median ${formatDuration(medianMs)}`;
  return `${[ago(lastRun), lastOutcome].filter(Boolean).join(', ')}; ${runsInferred ? '~' : ''}${count(runs, 'run')}${median}`;
}

function describeEvidence({ expects, state, misses, lastSeen }: EvidenceState): string {
  if (state === 'seen') return `${expects}: seen ${ago(lastSeen)}`;
  return misses > 0 ? `${expects}: ${state} for ${count(misses, 'run')}` : `${expects}: ${state}`;
}

export function Fact({ name, text, ...tint }: { name: string; text: string } & Tint) {
  return (
    <Field name={<Text dimColor>{name}</Text>}>
      <Text {...tint}>{text}</Text>
    </Field>
  );
}

export function HookDetail({ hook }: { hook: HookStatus }) {
  const { source, layer, line, match, failClosed, evidence } = hook;
  return (
    <>
      <Fact name="Runs" text={describeAction(hook)} />
      <Fact name="Run by" text={hook.reason ? `hookctl, because ${hook.reason}` : 'the client'} />
      {match && <Fact name="Matches" text={match} />}
      {hook.profiles && <Fact name="Profiles" text={hook.profiles.join(', ')} />}
      <Fact name="Order" text={describeOrder(hook)} />
      <Fact name="Failure" text={failClosed ? 'blocks' : 'warns'} />
      <Fact name="Last run" text={describeLastRun(hook)} />
      {hook.tokens ? <Fact name="Context" text={`about ${count(hook.tokens, 'token')} a run`} /> : null}
      {evidence.map((check, at) => (
        <Fact key={at} name="Evidence" text={describeEvidence(check)} {...EVIDENCE_TINTS[check.state]} />
      ))}
      {evidence.length === 0 && <Fact name="Evidence" text="none is expected" dimColor />}
      <Fact name="Defined" text={`${formatPlace({ file: layer, line: line ?? undefined })} (${source})`} />
    </>
  );
}
