// Writes the generated parts of the manual: the commands from their `--help`, and the findings from their rules.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const repository = join(import.meta.dirname, '..');
const read = (...path) => readFileSync(join(repository, ...path), 'utf8');
const help = (...args) =>
  execFileSync(process.execPath, [join(repository, 'bin/hookctl.js'), ...args, '--help'], {
    encoding: 'utf8',
    env: {},
  });

/** The page says once what every command has. */
const COMMON_OPTION = /^(--user|-h, --help) /;
const cell = (text) => text.replaceAll('|', '\\|');
const capital = (text) => text[0].toUpperCase() + text.slice(1);

const commandsIn = (text) => [...text.matchAll(/^ {2}(?!help )(\w+)/gm)].map(([, name]) => name);

function command(...names) {
  const [usage, summary, ...lists] = help(...names)
    .trim()
    .split('\n\n');
  const linesOf = (heading) =>
    lists
      .filter((list) => heading.test(list))
      .flatMap((list) =>
        list
          .replace(/\n {3,}/g, ' ')
          .split('\n  ')
          .slice(1),
      );
  const rows = linesOf(/^(Arguments|Options):/)
    .filter((line) => !COMMON_OPTION.test(line))
    .map((line) => line.split(/ {2,}/))
    .map(([option, meaning = '']) => `| \`${cell(option)}\` | ${cell(meaning)} |\n`);
  return [
    `#${'#'.repeat(names.length)} ${names.join(' ')}\n`,
    `${capital(summary.replaceAll('\n', ' '))}.\n`,
    `\`\`\`sh\n${[usage.replace('Usage: ', ''), ...linesOf(/^Examples?:/)].join('\n')}\n\`\`\`\n`,
    ...(rows.length > 0 ? [`| Option | Meaning |\n|---|---|\n${rows.join('')}`] : []),
    ...commandsIn(lists.find((list) => list.startsWith('Commands:')) ?? '').map((name) => command(...names, name)),
  ].join('\n');
}

const commands = () =>
  commandsIn(help())
    .map((name) => command(name))
    .join('\n');

/** A rule's row has the comment that stands after its `id`, or else its description. */
function finding(file) {
  const [, id, comment, , description] = /^ {2}id: '(.*)',\n((?: {2}\/\/.*\n)*) {2}description:\s+(['"])(.*)\3,$/m.exec(
    read('src/doctor/rules', file),
  );
  return `| \`${id}\` | ${cell(comment.replace(/\s*^ {2}\/\/ /gm, ' ').trim() || `${description}.`)} |\n`;
}

function findings() {
  const files = readdirSync(join(repository, 'src/doctor/rules')).filter((file) => file !== 'index.ts');
  return `| Id | Meaning |\n|---|---|\n${files.sort().map(finding).join('')}`;
}

const GENERATED = /(?<=<!-- `npm run docs` writes the rest of this page\. -->\n).*/s;
const PARTS = { 'docs/commands.md': commands, 'docs/findings.md': findings };

/** Each page as it should be, by its path. */
export const referencePages = () =>
  Object.entries(PARTS).map(([page, part]) => [page, read(page).replace(GENERATED, () => `\n${part()}`)]);

if (process.argv[1] === import.meta.filename)
  for (const [page, text] of referencePages()) writeFileSync(join(repository, page), text);
