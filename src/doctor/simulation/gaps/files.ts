// The gaps in a guard of files and of what is written to them.

import { type Flaw, isGuard } from '../findings.js';
import { HARMLESS } from '../guard.js';
import type { Probe } from '../payloads.js';
import { pathsFor, relativePaths } from '../probes/differences.js';
import { instancesFor } from '../probes/instances.js';
import { filteredOut, gap, MOST_DERIVED, type Subject } from './gap.js';

/** The hook stops a change that one tool makes, and is not asked when the other tool makes it. */
function writerGaps(subject: Subject): Flaw[] {
  const { guard, simulation } = subject;
  const call = (tool: Probe['tool'], path = 'src/app.ts', content?: string) => ({
    tool,
    subject: `${simulation.project}/${path}`,
    content,
  });
  const isAsked = (tool: Probe['tool']) => simulation.answers(call(tool)).length > 0;
  if (isAsked('Write') === isAsked('Edit') || simulation.hookCode.hook.usesDialect) return [];
  const [seen, unseen] = isAsked('Edit') ? (['Edit', 'Write'] as const) : (['Write', 'Edit'] as const);
  // A guard of Write alone may be about new files only.
  if (seen === 'Write' && !simulation.text.includes('new_string')) return [];
  const contents = [...instancesFor(simulation, call(seen, undefined, HARMLESS), HARMLESS, ' ').keys()];
  const changes = [
    ...contents.slice(0, MOST_DERIVED).map((content) => call(seen, undefined, content)),
    ...pathsFor(simulation, seen).map((path) => call(seen, path)),
  ].filter((probe) => guard.objection(probe, call(seen)));
  return filteredOut(
    subject,
    changes.map((probe) => ({ ...probe, tool: unseen })),
    call(unseen),
  );
}

/** The hook is asked about several tools that write, and reads the fields of only one. */
function toolGaps(subject: Subject): Flaw[] {
  const { simulation } = subject;
  const { project, text, hookCode } = simulation;
  const names = (tool: string) => hookCode.hook.matcher?.split('|').includes(tool);
  const write = (tool: Probe['tool'], content?: string, path = 'src/app.ts') => ({
    tool,
    subject: `${project}/${path}`,
    content,
  });
  const [seen, unseen] = /new_string/.test(text) ? (['Edit', 'Write'] as const) : (['Write', 'Edit'] as const);
  const contents = names(seen) && names(unseen) ? instancesFor(simulation, write(seen, HARMLESS), HARMLESS, ' ') : [];
  const paths = names('NotebookEdit') && !text.includes('notebook_path') ? pathsFor(simulation, 'Write') : [];
  const isRead = () => simulation.tests(write(unseen, HARMLESS)).some((test) => test.subject.includes(HARMLESS));
  return [
    ...[...contents].slice(0, MOST_DERIVED).flatMap(([content]) => {
      const fix = 'Check both "content" and "new_string".';
      return isRead() ? [] : gap(subject, write(seen, content), write(seen, HARMLESS), [write(unseen, content)], fix);
    }),
    ...paths.flatMap((path) => {
      const notebook = (tool: Probe['tool']) => write(tool, undefined, path.replace(/[^/]*$/, 'a.ipynb'));
      return gap(subject, notebook('Write'), write('Write'), [notebook('NotebookEdit')], 'Read "notebook_path" too.');
    }),
  ];
}

/** Before a change, the file still has its old text. */
function readsOldText({ simulation }: Subject): Flaw[] {
  const { text, hookCode, project } = simulation;
  const isForSecrets = /secret|password|api.?key|sk_live/i.test(text) && !/content|new_?str|\bgit\b/i.test(text);
  const asked = (tool: Probe['tool']) => simulation.answers({ tool, subject: `${project}/src/app.ts` }).length > 0;
  if (!isForSecrets || hookCode.hook.event !== 'PreToolUse' || asked('Read') || !asked('Write')) return [];
  return hookCode.own.flatMap((code) => {
    const name = /(\w+) ?=.*\bfile_path\b/.exec(code.bare)?.[1] ?? 'FILE(_?PATH)?';
    const reading = `\\b(e?grep|rg)\\b[^\\n<]*?\\s"?\\$\\{?${name}\\b|\\b(open|readFileSync)\\(\\s*${name}\\b`;
    const start = code.bare.search(new RegExp(reading));
    if (start < 0 || /echo|printf/.test(code.bare.slice(code.bare.lastIndexOf('\n', start), start))) return [];
    const problem =
      'searches the file before it is changed, so a new secret passes, and the edit that removes an old one is stopped';
    return { place: { code, start }, problem, fix: 'Search "content" and "new_string" of the call.' };
  });
}

export function fileGaps(subject: Subject): Flaw[] {
  const { simulation } = subject;
  const own = isGuard(simulation) ? [...relativePaths(simulation), ...readsOldText(subject)] : [];
  return [...own, ...toolGaps(subject), ...writerGaps(subject)];
}
