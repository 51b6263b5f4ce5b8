// Code in another shell's language is translated into a POSIX shell's, so that one walker reads all of them.

export type Language = 'posix' | 'powershell' | 'cmd';

/** A line in a POSIX shell's syntax. */
export interface Translation {
  code: string;
  /** Only its commands are the same, and not whether they run or what becomes of their exit codes. */
  isLoose?: boolean;
  /** It has a loop whose end is not known. */
  mayRepeat?: boolean;
}

/** The line cannot be read in its own language. */
export class BadSyntax extends Error {}

/** Joins the items of a list such as `a, b` into one word. */
export const LIST_MARK = '\x1f';
/** Stands for a value that the line does not show. */
export const ANY_VALUE = '$UNKNOWN';
/** Fills a place where the syntax needs a command. It has no words, so no pattern takes it. */
export const NOTHING = 'NOTHING=';

// A word is built from pieces that stand between double quotes.

/** A backslash becomes a slash, unless it looks like an escape in the code for another shell. */
export const literal = (text: string) => text.replace(/\\(?![;()"'|])/g, '/').replace(/["`$\\]/g, '\\$&');
/** Windows takes a variable's name in any case. */
export const variableName = (name: string) => name.toUpperCase().replace(/\W|^(?=\d)/g, '_');
export const variable = (name: string) => `$${variableName(name)}""`;
export const ARGUMENTS = '$@';
export const substitution = (code: string) => `$( ${code} )`;
export const quoted = (pieces: readonly string[]) => pieces.map((piece) => `"${piece}"`).join(' ');

export const branch = (code: string) => `if ${NOTHING}; then ${code}; fi`;
export const repeated = (code: string) => `while ${NOTHING}; do ${code}; done`;
export const forEach = (name: string, pieces: readonly string[], code: string) =>
  `for ${variableName(name)} in ${quoted(pieces)}; do ${code}; done`;
