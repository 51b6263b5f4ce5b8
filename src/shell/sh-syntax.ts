// The syntax of sh that PowerShell does not share.

/**
 * A path that goes on after its quotes, a default in braces, and compound commands. The text of generated entries, which
 * users commit and approve, depends on this pattern.
 */
const UNPARSED = /\$(\([^")]*\))?[^"\s]*"\/|\$\{\w+:-|; *(then|do) |(^|[;&|] *)\[\[? /;
/** An assignment, and redirections. */
const MISREAD = /(^|[;&|]\s*)\w+=|\/dev\/null|(?<=\s)<|>&2/;

export const stopsPowerShellParser = (command: string) => UNPARSED.test(command);

/** A part of the code that only sh can read. */
export const shSyntaxIn = (code: string) =>
  (MISREAD.exec(code) ?? UNPARSED.exec(code))?.[0].replace(/^[;&|\s]+|\s+$/g, '');
