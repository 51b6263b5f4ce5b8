import { realPath } from '../../support/files.js';
import { basename } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { findProgram } from '../../support/programs.js';
import { isLinux, nodePath, nodeRunsTypeScript, nodeVersion } from '../../support/system.js';
import { activeShebang, hasBrokenLineEnds, hookCodes, type Script } from '../analysis/hook-code.js';
import { languageOfProgram } from '../analysis/scripts/code.js';
import { placeIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

type RunnerFlaw = { problem: string; fix: string; onThisMachine?: boolean } | undefined;

const LANGUAGES = { shell: 'a shell script', python: 'Python', javascript: 'JavaScript' };

function envWithArguments(script: Script): RunnerFlaw {
  const [program = '', first = '', ...others] = activeShebang(script) ?? [];
  if (!isLinux || basename(program) !== 'env' || others.length === 0 || first.startsWith('-')) return undefined;
  return { problem: 'gives env several words, which Linux passes as one', fix: 'Write "env -S" in the shebang.' };
}

function fallsToSh({ runner, text, language, file, trace }: Script): RunnerFlaw {
  if (runner) return undefined;
  if (/^(\ufeff|\s+)#!/.test(text) && (language !== 'shell' || trace?.bashisms.length))
    return {
      problem: 'has a byte order mark, a space or a line before its shebang, and is therefore run by sh',
      fix: 'Make #! the first two bytes of the file.',
    };
  const isOtherLanguage = language === 'other' ? /\.(rb|pl|php|lua)$/.test(file) : language !== 'shell';
  if (!isOtherLanguage) return undefined;
  return {
    problem: 'has no shebang, and is therefore run by sh',
    fix: 'Add a first line that names its interpreter, such as #!/usr/bin/env python3.',
  };
}

function typeScriptOnOldNode(script: Script): RunnerFlaw {
  const { file, runner, launch } = script;
  if (!/\.[cm]?ts$/.test(file) || runner !== 'node') return undefined;
  const isThisNode = realPath(findProgram('node')[0] ?? '') === realPath(nodePath);
  const hasFlags = launch.call.values.slice(0, launch.index).some((value) => value.startsWith('-'));
  const hasLoader = hasFlags || (activeShebang(script)?.length ?? 0) > 2;
  if (!isThisNode || hasLoader || nodeRunsTypeScript()) return undefined;
  return {
    problem: `is TypeScript, which Node ${nodeVersion} cannot run`,
    fix: 'Run it with tsx, or use Node 22.18 or later.',
    onThisMachine: true,
  };
}

function otherLanguage({ language, runner }: Script): RunnerFlaw {
  const expected = languageOfProgram(runner);
  if (!expected || language === 'other' || expected === language || basename(runner) === 'bun') return undefined;
  return {
    problem: `is ${LANGUAGES[language]}, but is run by ${runner}`,
    fix: 'Run it with the interpreter of its language.',
  };
}

export const scriptShebang = defineRule({
  id: 'script-shebang',
  // The shebang is missing, misplaced or malformed, or the wrong interpreter is given the script.
  description: 'A script would be run by the wrong interpreter',
  check: (context) =>
    hookCodes(context).flatMap(({ hook, scripts }) =>
      scripts.flatMap((script) => {
        if (hasBrokenLineEnds(script)) return [];
        const flaw =
          envWithArguments(script) ?? fallsToSh(script) ?? typeScriptOnOldNode(script) ?? otherLanguage(script);
        if (!flaw) return [];
        return {
          severity: 'error',
          message: `${displayPath(script.file)} ${flaw.problem}, so it fails.`,
          fix: flaw.fix,
          onThisMachine: flaw.onThisMachine,
          ...placeIn(hook, script, 0),
        };
      }),
    ),
});
