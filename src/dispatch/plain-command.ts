// Most commands only name a script. Starting it without a shell in between saves a fifth of a six-hook chain.

const PIECE = /[\w@%+:,./-]+|'([^']*)'|"((?:[^"$`\\]|\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR\})*)"| +/gy;
const PROJECT = /\$CLAUDE_PROJECT_DIR|\$\{CLAUDE_PROJECT_DIR\}/g;
/** A path, or a name that no shell has built in. */
const PROGRAM = /\/|^(sh|bash|node|python3?)$/;

/** The words of a command in which a shell would have nothing to do but remove quotes. Otherwise undefined. */
export function plainWords(command: string, project: string): string[] | undefined {
  const words = [''];
  let length = 0;
  for (const [piece, single, double] of command.trim().matchAll(PIECE)) {
    length += piece.length;
    if (piece.startsWith(' ')) words.push('');
    else words.push(words.pop() + (single ?? double?.replace(PROJECT, () => project) ?? piece));
  }
  return length === command.trim().length && PROGRAM.test(words[0] ?? '') ? words : undefined;
}
