// Two programs may run one entry, each with a protocol of its own. A read or a reply that is right for either is no fault.

import { CLIENTS } from '../clients/index.js';
import { codeOfHook } from './analysis/hook-code.js';
import { absentToolName } from './analysis/tool-names.js';
import type { DoctorContext } from './context.js';
import type { Finding } from './finding.js';
import { type FoundHook, otherHostOf, scriptsOf } from './hooks.js';
import { type FindingId, RULES } from './rules/index.js';
import { runRules } from './runner.js';

type Given = Parameters<typeof runRules>[1];

const PROTOCOL_RULES: readonly FindingId[] = ['input-misread', 'reply-ignored', 'guard-cannot-block'];

/** Runs the rules again, on a protocol that has what either host sends and reads. */
function underEitherHost(hooks: readonly FoundHook[], context: Given): Promise<Finding[]> {
  const scripts = hooks.flatMap(scriptsOf);
  // The other registrations of a script decide what its parts are for.
  const related = context.hooks.filter(
    (hook) => otherHostOf(hook) || scriptsOf(hook).some((path) => scripts.includes(path)),
  );
  return runRules(
    RULES.filter(({ id }) => PROTOCOL_RULES.includes(id)),
    { ...context, hooks: related.map((hook) => ({ ...hook, isForEitherHost: true })) },
  );
}

/** A hook that waits for a tool which neither host has never gets to its reply. */
function neverReplies(hook: FoundHook, context: DoctorContext): boolean {
  const hookCode = codeOfHook(hook, context);
  return Boolean(hookCode?.own.some((code) => absentToolName(code, hookCode)));
}

/** Keeps the faults that hold under both hosts. Those under only one become a single note for each file. */
export async function forBothHosts(findings: readonly Finding[], context: Given): Promise<Finding[]> {
  const shared = context.hooks.filter(otherHostOf);
  const hookOf = ({ id, hook }: Finding) =>
    PROTOCOL_RULES.includes(id) ? shared.find((each) => each.id === hook) : undefined;
  const hooks = findings.flatMap((finding) => hookOf(finding) ?? []);
  if (hooks.length === 0) return [...findings];
  const underBoth = (await underEitherHost(hooks, context)).flatMap((finding): Finding[] => {
    const hook = hookOf(finding);
    if (!hook || !hooks.includes(hook)) return [];
    return [finding.id === 'reply-ignored' && neverReplies(hook, context) ? { ...finding, severity: 'info' } : finding];
  });
  const notes = findings.flatMap((finding): Finding[] => {
    const { file, line, message } = finding;
    const hook = hookOf(finding);
    const title = hook && otherHostOf(hook)?.title;
    const isSaid = (other: Finding) =>
      other.file === file && (other.line === line || other.message.includes(`${title}`));
    if (!hook || underBoth.some(isSaid)) return [];
    const limit = `That holds in ${CLIENTS[hook.client].title}, and not in ${title}, which runs the hook too.`;
    return [{ ...finding, severity: 'info', message: `${message} ${limit}`, repair: undefined }];
  });
  return [
    ...findings.filter((finding) => !hookOf(finding)),
    ...underBoth,
    ...notes.filter((note) => notes.find(({ file }) => file === note.file) === note),
  ];
}
