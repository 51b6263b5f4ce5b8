// Paths that a script expects in a tool's output, where the tool never prints them.

import { join } from '../../../support/path.js';
import type { CodeFlaw } from '../../code-findings.js';
import type { DoctorContext } from '../../context.js';
import type { HookCode } from '../hook-code.js';
import type { Code } from '../scripts/code.js';

const PRINTS_RELATIVE =
  /^(?:\S*\/)?(?:(?:npx|bunx|pnpm|yarn|exec|uv|poetry|run|--\S+) )*((?:vue-)?tsc|git(?= (diff|status|ls-files)\b))\b/;

/** What a `grep` searches: the output of a tool that prints paths from the project's root. */
function searchedTool(
  { trace, text }: Code,
  grep: { start: number; feed?: { start: number; end: number } },
): string | undefined {
  const { calls = [] } = trace ?? {};
  const { feed } = grep;
  if (!feed) return undefined;
  const variable = /^(?:<<<|echo|printf \S+) *"?\$\{?(\w+)\}?"?$/.exec(text.slice(feed.start, feed.end))?.[1];
  const [source, ...others] = calls
    .filter(({ start, capturedBy }) =>
      variable ? capturedBy === variable && start < grep.start : start === feed.start,
    )
    .filter(({ values: [name = ''] }) => !/^(echo|true|:)$/.test(name));
  return others.length === 0 ? PRINTS_RELATIVE.exec(source?.values.join(' ') ?? '')?.[1] : undefined;
}

/** The variable that has the edited file's path as the client sends it, which is absolute. */
function pathVariable({ reads, bare }: Code): string | undefined {
  const start = reads.find(({ path }) => path.at(-1) === 'file_path')?.start;
  const name = start && /(\w+)="?\$\([^\n]*$/.exec(bare.slice(0, start))?.[1];
  return name && bare.match(new RegExp(`\\b${name}=`, 'g'))?.length === 1 ? name : undefined;
}

export function unprintedPaths(code: Code, { hook }: HookCode, { project, disk }: DoctorContext): CodeFlaw[] {
  return (code.trace?.calls ?? []).flatMap((call) => {
    const { values, words, start } = call;
    const tool = /^[ef]?grep$/.test(values[0] ?? '') && searchedTool(code, call);
    if (!tool || values.some((value) => /^-\w*v/.test(value))) return [];
    const [pattern, ...others] = words.slice(1).filter(({ text }) => !/^(-|\d+$)/.test(text));
    if (!pattern || others.length > 0) return [];
    const variable = /^"?\^?\$\{?(\w+)\}?[:(]?"?$/.exec(pattern.text)?.[1];
    if (variable && variable === pathVariable(code))
      return {
        start,
        problem: `searches the output of ${tool} for $${variable}, an absolute path, but ${tool} prints relative ones, so nothing is ever found`,
        fix: `Take the project's folder off the path first, as in "\${${variable}#"$PWD"/}".`,
      };
    // The project may yet get a folder of tests or migrations, but hardly one that holds what it has at its root.
    const [, top = '', inner = ''] = /^\^([\w.-]+)\/([\w-]+)\//.exec(pattern.value) ?? [];
    const isOwn = project && hook.scope === 'project' && !hook.inPlugin && disk.stat(join(project, '.git'));
    if (tool !== 'git' || !top || !isOwn || disk.stat(join(project, top)) || !disk.stat(join(project, inner)))
      return [];
    return {
      start,
      problem: `picks the changed files under ${top}/, a folder that the repository does not have, so it gets none`,
      fix: `Take "${top}/" off the paths.`,
    };
  });
}
