import { isInside } from '../../support/paths.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { type Code, contains, linesUpTo } from '../analysis/scripts/code.js';
import { nameOf, placeIn } from '../code-findings.js';
import type { DoctorContext } from '../context.js';
import { protocolOf } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

const IN_A_HOME =
  /(?<=^|["'=\s])((?:(?:\/mnt)?\/[a-z](?=\/Users)|[A-Z]:)?[\\/]+(?:Users|home)[\\/]+([\w.-]+))[\\/]+[\w.][\w.\\/-]*/gm;
/** The homes that every copy of a container or a service has, and the names in examples. */
const NOBODY =
  /^(user(name)?|you|me|name|foo|x+|\.+|shared|public|default|runner|linuxbrew|node|vscode|codespace|claude|agent|ubuntu|app|dev)$/i;
/** A default, one candidate of several, a pattern or a message. */
const IS_NOT_NEEDED =
  /:-|\|\| *["']|\bor +r?["']|\?\?|\.get\(|getenv\(|PATH=|^\s*r?["'][^"']*["'],?\s*\\?$|\bfor \w+ in\b|\b(grep|sed|echo|printf?|elif|replace|startswith|includes)\b|\bre\.|console\.|[=!]=|=~|\*["']?\)|e\.g\.|[eE]xample/;

/** A docstring or a here-document only talks of the path. */
function isProse(start: number, { bare, trace }: Code): boolean {
  if (trace)
    return trace.calls.some(
      ({ feed, values }) => values[0] === 'cat' && feed?.kind === 'document' && contains(feed, start),
    );
  return (bare.slice(0, start).match(/"{3}|'{3}/g)?.length ?? 0) % 2 === 1;
}

/** The code asks whether the path is there, so it expects machines that lack it. */
function isTested(start: number, { bare }: Code): boolean {
  const line = linesUpTo(bare, start, 1);
  const name = /(\w+) *=/.exec(line)?.[1];
  const test = String.raw`(\[ +(! +)?-[defx] +|(exists(Sync)?|isdir|isfile)\(|Test-Path +)`;
  return (
    new RegExp(test).test(line) ||
    new RegExp(String.raw`${test}"?\$?\{?${name}\b|\b${name}\.(exists|is_dir)\(`).test(bare)
  );
}

function personalPath(code: Code, { hook, command }: HookCode, { ci, disk }: DoctorContext): RuleFinding[] {
  // script-missing reports the script that a command names in this way.
  const isLaunched = (start: number) =>
    !code.file &&
    command.launches.some(({ call, index }) =>
      contains({ start: call.words[index]?.pos ?? 0, end: call.words[index]?.end ?? 0 }, start),
    );
  const found = [...code.bare.matchAll(IN_A_HOME)].find(
    ({ index, 1: home = '', 2: person = '' }) =>
      !NOBODY.test(person) &&
      !IS_NOT_NEEDED.test(linesUpTo(code.bare, index, 1).replace(/(\|\||&&) *(echo|printf).*/, '')) &&
      !isProse(index, code) &&
      !isTested(index, code) &&
      !isLaunched(index) &&
      (ci || !disk.stat(home)),
  );
  if (!found) return [];
  const fix = `Start the path with ${protocolOf(hook).projectInShell} or "$HOME".`;
  return [
    {
      severity: 'warning',
      message: `${nameOf(hook, code)} uses ${found[0]}, which is in one person's home folder, so that part fails for everyone else.`,
      fix,
      cause: { key: found[1] ?? '', spansFiles: true, fix },
      ...placeIn(hook, code, found.index),
    },
  ];
}

export const pathPersonal = defineRule({
  id: 'path-personal',
  // A project's hook changes to, reads or writes a path in one person's home folder. A path that is only a default, or
  // that the hook tests for, is left out.
  description: "A project's hook uses a path of its author's machine",
  check: (context) =>
    hookCodes(context)
      .filter(({ hook }) => hook.scope === 'project' && !hook.inPlugin)
      .flatMap((hookCode) =>
        hookCode.own
          .filter(({ file }) => !file || isInside(context.scope.root, file))
          .flatMap((code) => personalPath(code, hookCode, context)),
      ),
});
