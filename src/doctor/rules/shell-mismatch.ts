import { RUNTIMES } from '../../clients/runtimes.js';
import type { Severity } from '../../clients/types/diagnostics.js';
import { realPath } from '../../support/files.js';
import { basename } from '../../support/path.js';
import { isLinux } from '../../support/system.js';
import { type HookCode, hasBrokenLineEnds, hookCodes } from '../analysis/hook-code.js';
import type { Code } from '../analysis/scripts/code.js';
import { nameOf, placeIn } from '../code-findings.js';
import { defineRule, type RuleFinding } from '../rule.js';

function severityOf(syntax: string, shell: 'bash' | 'dash' | 'either'): Severity {
  if (shell === 'bash') return 'info';
  // sh reads &> as & and >, so the command still runs.
  return syntax.startsWith('&>') || shell === 'either' ? 'warning' : 'error';
}

function bashInSh({ hook, command }: HookCode, code: Code, runner: string, ci?: boolean): RuleFinding[] {
  const [first] = code.trace?.bashisms ?? [];
  if (
    !first ||
    !['', 'sh', 'dash'].includes(basename(runner)) ||
    (!code.file && (command.argv || command.inPowerShell))
  )
    return [];
  if (code.file && /^(\ufeff|\s+)#!|\bexec .*bash\b/.test(code.text)) return [];
  // On macOS, sh is a program of its own that starts bash.
  const here = !isLinux || basename(realPath('/bin/sh')) === 'bash' ? 'bash' : 'dash';
  const shell = basename(runner) === 'dash' ? 'dash' : ci ? 'either' : here;
  const cost =
    shell === 'dash' ? 'which lacks it' : 'so it fails on systems where that is dash, such as Debian and Ubuntu';
  return [
    {
      severity: severityOf(first.what, shell),
      message: `${nameOf(hook, code)} uses ${first.what}, which is bash syntax, but it is run by /bin/sh, ${cost}.`,
      fix: code.file
        ? 'Start it with #!/usr/bin/env bash, and do not give it to sh.'
        : "Move the command into a script that starts with #!/usr/bin/env bash, or wrap it in bash -c '…'.",
      isConditional: shell !== 'dash',
      ...placeIn(hook, code, first.start),
    },
  ];
}

export const shellMismatch = defineRule({
  id: 'shell-mismatch',
  // Code uses bash syntax and is run by `/bin/sh`.
  description: 'Code uses bash syntax, and is run by sh',
  check: (context) =>
    hookCodes(context).flatMap((hookCode) => {
      const { hook, inline, scripts } = hookCode;
      const shell = hook.usesDialect ? RUNTIMES[hook.client].shell : '/bin/sh';
      const inScripts = scripts
        .filter((script) => !hasBrokenLineEnds(script))
        .flatMap((script) => bashInSh(hookCode, script, script.runner, context.ci));
      return [...bashInSh(hookCode, inline, shell, context.ci), ...inScripts];
    }),
});
