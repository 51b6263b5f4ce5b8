import type { SyntaxNode } from 'unbash';

const BASH_COMMANDS = ['source', 'declare', 'typeset', 'let', 'shopt', 'mapfile', 'readarray', 'pushd', 'popd'];

function inCommand(name: string, words: readonly string[]): string | undefined {
  if (BASH_COMMANDS.includes(name)) return name;
  if (name === 'set' && words.includes('pipefail')) return 'set -o pipefail';
  return (name === '[' || name === 'test') && words.includes('==') ? '== in [ ]' : undefined;
}

/** `${a.b}` is a placeholder of some other language, at which every shell stops with "bad substitution". */
export const isBadSubstitution = (text: string) => /^\$\{\w+\./.test(text);

/** The name of what this node uses that bash has and a POSIX shell such as dash lacks. */
export function bashismOf(node: SyntaxNode, source: string): string | undefined {
  switch (node.type) {
    case 'TestCommand':
      return '[[ ]]';
    case 'ArithmeticCommand':
    case 'ArithmeticFor':
      return '(( ))';
    case 'HereString':
      return '<<<';
    case 'ProcessSubstitution':
      return `${node.operator}( )`;
    case 'ArrayValue':
      return 'an array';
    case 'Redirect':
      return node.operator.startsWith('&') ? node.operator : undefined;
    case 'Pipeline':
      return node.operators.includes('|&') ? '|&' : undefined;
    case 'Function':
      return /^function\s/.test(source.slice(node.pos, node.pos + 9)) ? 'the function keyword' : undefined;
    case 'ParameterExpansion': {
      if (isBadSubstitution(node.text)) return undefined;
      const isPosix = !node.operation || ['Default', 'Remove'].includes(node.operation.type);
      return isPosix && !node.index && node.prefix !== '!' ? undefined : node.text;
    }
    case 'Command':
      return inCommand(
        node.name?.value ?? '',
        node.args.map(({ text }) => text),
      );
    default:
      return undefined;
  }
}
