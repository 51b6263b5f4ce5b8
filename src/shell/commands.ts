import { isAbsolute, join } from 'node:path';
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { foundCommands, inlineCode, programOf, unwrap, withoutGlobalOptions } from './wrappers.js';
import { filesChangedBy } from './writes.js';

/** One program that a shell line runs. */
export interface SimpleCommand {
  /** Without quotes, assignments, redirections and wrappers. */
  words: string[];
  /** What a pattern is tried on: the command as written, and again after each wrapper is taken off. */
  spellings: string[];
  /** The files that it visibly changes, relative to the folder in which the line starts. */
  writes: string[];
  /** Why exit code 0 of the whole line would not show that this command succeeded. */
  unproven?: string;
  /** It only runs code that is listed as commands of its own, as `bash -c` does. */
  isShell?: true;
}

/** The commands in the order that they start, or why the line cannot be read. */
export type ShellLine = { commands: SimpleCommand[]; error?: string };

const UNPROVEN = {
  followed: 'another command came after it, which hides its exit code',
  piped: 'its output was piped, which hides its exit code',
  either: 'it was joined with ||, which hides its exit code',
  negated: 'its exit code was negated with !',
  background: 'it was sent to the background',
  nested: 'it ran inside another command, which hides its exit code',
  preempted: 'an earlier exit, exec or trap may have decided the exit code',
};

const NESTING_LIMIT = 8;
const WRITING = ['>', '>>', '>|', '&>', '&>>', '<>'];

/** What earlier commands of one shell have changed. */
interface Shell {
  folder: string;
  pipefail: boolean;
  preempted: boolean;
  depth: number;
}

/** A word with a space in it was quoted, so it is text and no part of the command's own wording. */
function spell(words: readonly string[]): string {
  return words.map((word) => (/\s/.test(word) ? `${/^-[\w-]+=/.exec(word)?.[0] ?? ''}"…"` : word)).join(' ');
}

function within({ folder }: Shell, path: string): string {
  const spelt = path.replace(/^\$(HOME\b|\{HOME(:\?)?\})/, '~').replace(/^\$(PWD\b|\{PWD\}|\(pwd\))/, '.');
  return isAbsolute(spelt) || /^[~$]/.test(spelt) ? spelt : join(folder, spelt);
}

function redirectedTo(redirects: readonly Redirection[]): string[] {
  return redirects.flatMap((redirect) =>
    redirect.type === 'Redirect' && WRITING.includes(redirect.operator) ? (redirect.target?.value ?? []) : [],
  );
}

function stdinOf({ redirects }: Command): string | undefined {
  const given = redirects.findLast(({ type }) => type !== 'Redirect');
  if (given?.type !== 'HereDoc') return given?.target?.value;
  // The outer shell takes these backslashes out of a heredoc whose delimiter is not quoted.
  return given.delimiter?.quoted ? given.body.text : given.body.text.replace(/\\([$`\\])/g, '$1');
}

function noteEffects(shell: Shell, [program, ...args]: readonly string[], unproven: string | undefined): void {
  if (program === 'cd' || program === 'pushd') shell.folder = within(shell, args.at(-1) ?? '~');
  if (program === 'set' && args.includes('pipefail')) {
    const surelyRan = unproven === undefined || unproven === UNPROVEN.followed;
    shell.pipefail = surelyRan && Boolean(args[args.indexOf('pipefail') - 1]?.startsWith('-'));
  }
  const exitsWell = program === 'exit' && !(Number(args[0]) > 0);
  shell.preempted ||= exitsWell || program === 'trap' || (program === 'exec' && args.length > 0);
}

class LineReader {
  readonly commands: SimpleCommand[] = [];
  error: string | undefined;

  read(code: string, shell: Shell, unproven?: string): void {
    if (shell.depth > NESTING_LIMIT) this.error ??= `it nests shells over ${NESTING_LIMIT} deep`;
    else this.visit(parse(code), shell, unproven);
  }

  private add(written: string[], shell: Shell, outer: string | undefined, node?: Command): void {
    let unproven = outer ?? (shell.preempted ? UNPROVEN.preempted : undefined);
    let words = written;
    const layers = [words];
    for (let inner = unwrap(words); inner && layers.length <= NESTING_LIMIT; inner = unwrap(words)) {
      words = inner.words;
      layers.push(words);
      if (inner.hidesStatus) unproven ??= UNPROVEN.nested;
    }
    if (unwrap(words)) this.error ??= `it has over ${NESTING_LIMIT} wrappers round one command`;
    const forms = layers.flatMap((layer) => [
      layer,
      [programOf(layer), ...layer.slice(1)],
      withoutGlobalOptions(layer),
    ]);
    const code = inlineCode(words, node && stdinOf(node));
    this.commands.push({
      words,
      spellings: words.length > 0 ? [...new Set(forms.map(spell))] : [],
      writes: [...redirectedTo(node?.redirects ?? []), ...filesChangedBy(words)].map((path) => within(shell, path)),
      unproven,
      ...(code !== undefined && { isShell: true }),
    });
    const child = { ...shell, pipefail: false, depth: shell.depth + 1 };
    if (code !== undefined) this.read(code, child, unproven);
    for (const found of foundCommands(words)) this.add(found, child, unproven ?? UNPROVEN.nested);
    noteEffects(shell, written, outer);
  }

  /** `unproven` is undefined for as long as the line can exit 0 only if this node does. */
  private visit(node: SyntaxNode, shell: Shell, unproven: string | undefined): void {
    const children = (reason: string | undefined, inner = shell) =>
      forEachChild(node, (child) => this.visit(child, inner, unproven ?? reason));
    const each = (nodes: readonly SyntaxNode[], reason: (index: number) => string | false | undefined) => {
      for (const [index, child] of nodes.entries()) this.visit(child, shell, unproven ?? (reason(index) || undefined));
    };
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        if (node.type === 'Script') this.error ??= node.errors?.[0]?.message;
        each(node.commands, (index) => {
          if (node.commands[index]?.background) return UNPROVEN.background;
          return index < node.commands.length - 1 && UNPROVEN.followed;
        });
        break;
      case 'AndOr': {
        const lastOr = node.operators.lastIndexOf('||');
        each(node.commands, (index) => lastOr >= 0 && index <= lastOr + 1 && UNPROVEN.either);
        break;
      }
      case 'Pipeline':
        each(node.commands, (index) => {
          if (node.prefixes.some(({ type }) => type === 'Negation')) return UNPROVEN.negated;
          return index < node.commands.length - 1 && !shell.pipefail && UNPROVEN.piped;
        });
        break;
      case 'Command': {
        children(UNPROVEN.nested, { ...shell });
        const args = node.args.map((word) => (word.type === 'Word' ? word.value : word.text));
        this.add(node.name ? [node.name.value, ...args] : [], shell, unproven, node);
        break;
      }
      case 'Redirected': {
        const writes = redirectedTo(node.redirects).map((path) => within(shell, path));
        if (writes.length > 0) this.commands.push({ words: [], spellings: [], writes, unproven });
        children(undefined);
        break;
      }
      case 'Subshell':
        children(undefined, { ...shell });
        break;
      case 'Statement':
      case 'BraceGroup':
        children(undefined);
        break;
      default:
        children(UNPROVEN.nested);
    }
  }
}

/** Finds every command of a line: through lists, pipes, substitutions, wrappers and `bash -c`. Runs nothing. */
export function readShellLine(line: string): ShellLine {
  const reader = new LineReader();
  try {
    reader.read(line, { folder: '.', pipefail: false, preempted: false, depth: 0 });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    reader.error = 'it is nested too deeply';
  }
  return { commands: reader.commands, error: reader.error };
}
