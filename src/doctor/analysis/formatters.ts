// The formatters and fixers that a hook starts, and the kinds of file that they rewrite.

import { unwrap } from '../../shell/wrappers.js';
import { basename } from '../../support/path.js';
import type { DoctorContext } from '../context.js';
import type { HookCode } from './hook-code.js';
import type { Code } from './scripts/code.js';
import { withTasks } from './traps/manifest.js';

export interface Rewrite {
  tool: string;
  extensions: string[];
  code: Code;
  start: number;
}

const SCRIPTS = 'js jsx mjs cjs ts tsx vue svelte astro';
const ONLY_LOOKS = / (--(check(-only)?|diff|dry-run|test|lint|verify-no-changes|stdin\S*)|-check)\b/;

/** The command with which each tool writes, and the extensions that it takes. */
const TOOLS: [RegExp, string][] = [
  [/^(prettier)\b.* (--write|-w)\b/, `${SCRIPTS} json css scss html md mdx yml yaml`],
  [/^(eslint|oxlint|next lint|standard|xo)\b.* --fix(?!-)/, SCRIPTS],
  [/^(biome)\b.* --(write|apply|fix)/, `${SCRIPTS} json css`],
  [/^(oxfmt|deno fmt|dprint fmt)\b/, SCRIPTS],
  [/^(stylelint)\b.* --fix/, 'css scss'],
  [/^(markdownlint)\b.* --fix/, 'md'],
  [/^(ruff format|black|isort|pyupgrade)\b/, 'py'],
  [/^(ruff( check)?)\b.* --fix/, 'py'],
  [/^(autopep8|autoflake|yapf|docformatter)\b.* (-i|--in-place)\b/, 'py'],
  [/^(gofmt|goimports|gofumpt|golines)\b.* -w\b/, 'go'],
  [/^(go fmt|golangci-lint(?=.* --fix))\b/, 'go'],
  [/^(rustfmt|cargo fmt|cargo fix|cargo clippy(?=.* --fix))\b/, 'rs'],
  [/^(rubocop|standardrb)\b.* (-[aA]|--auto-?correct|--fix)\b/, 'rb'],
  [/^(pint|phpcbf|php-cs-fixer(?= fix)|rector)\b/, 'php'],
  [/^(swiftformat|swiftlint(?=.* --(fix|autocorrect)))\b/, 'swift'],
  [/^(dart format|dart fix(?= --apply))\b/, 'dart'],
  [/^(clang-format(?=.* -i)|clang-tidy(?=.* --?fix))\b/, 'c cc cpp h hpp'],
];

function commandOf(words: readonly string[]): string {
  const inner = unwrap(words);
  if (inner) return commandOf(inner.words);
  const [program = '', ...args] = words;
  return [basename(program), ...args].join(' ').replace(/^(python[\d.]* -m|pnpm|yarn|bun( x)?) /, '');
}

/** The extensions to which the hook keeps, if it names any. */
function extensionsNamed({ all, hook }: HookCode): string[] {
  const text = [hook.fields.if, ...all.map(({ bare }) => bare)].join('\n');
  const lists =
    text.match(/(?<=\*\.|\\\.|["']\.)(\(\??:?[\w|?]+|\{[\w,]+|\w+)|(?<=^\s*)\w+(\s*\|\s*\w+)*(?=\))/gm) ?? [];
  const named = lists.flatMap((list) => list.match(/\w+/g) ?? []).flatMap((name) => [name, name.replace(/x$/, '')]);
  return named.filter((name) => TOOLS.some(([, known]) => known.split(' ').includes(name)));
}

export function rewritesOf(hookCode: HookCode, context: DoctorContext): Rewrite[] {
  if (hookCode.all.some(({ bare }) => /\bflock\b|\.lock\b.*mkdir|mkdir.*lock/i.test(bare))) return [];
  const rewrites = hookCode.own.flatMap((code) =>
    code.runs.flatMap(({ words, start }) =>
      withTasks(words, context)
        .map(commandOf)
        .filter((command) => !ONLY_LOOKS.test(command))
        .flatMap((command) => {
          const [pattern, extensions = ''] = TOOLS.find(([each]) => each.test(command)) ?? [];
          const tool = pattern?.exec(command)?.[1];
          return tool ? { tool, extensions: extensions.split(' '), code, start } : [];
        }),
    ),
  );
  const named = rewrites.length > 0 ? extensionsNamed(hookCode) : [];
  if (named.length === 0) return rewrites;
  return rewrites.map((each) => ({ ...each, extensions: each.extensions.filter((name) => named.includes(name)) }));
}
