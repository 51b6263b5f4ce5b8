import { displayPath } from '../../support/paths.js';
import { maskSecrets } from '../../support/secrets.js';
import { oneLine } from '../../support/text.js';
import { describeCondition } from './conditions.js';
import type { ToolCall } from './match.js';
import { namedFile } from './paths.js';
import { FILE_TOOLS, type Pattern, WRITING_TOOLS } from './types.js';

function subjectOf({ tool, commands, paths }: Pattern): string {
  const files = paths?.map(({ text }) => text).join(' or ');
  if (commands) return `a command matching ${commands.map((regex) => `/${regex}/`).join(' or ')}`;
  if (files && tool === WRITING_TOOLS) return `a change to ${files}`;
  if (files && tool === FILE_TOOLS) return `a read of or change to ${files}`;
  return `a call of ${tool ?? 'any tool'}${files ? ` on ${files}` : ''}`;
}

/** `a call of get_customer whose result has verified = true` */
export function describePatterns(patterns: readonly Pattern[]): string {
  return patterns
    .map((pattern) => {
      const [input, result] = [pattern.input, pattern.result].map((list) => list?.map(describeCondition).join(' and '));
      return [subjectOf(pattern), input && `with ${input}`, result && `whose result has ${result}`]
        .filter(Boolean)
        .join(' ');
    })
    .join(', or ');
}

/** Far more than the line shows, so that no secret in it is cut before it is masked. */
const MASKED_LENGTH = 20_000;

/** A call in one short line, with secrets masked. */
export function describeCall({ call, tool, input }: ToolCall): string {
  const file = namedFile(call.input);
  if (file) return oneLine(`${tool} ${displayPath(file, call.project)}`);
  const detail =
    typeof input.command === 'string'
      ? maskSecrets(input.command.slice(0, MASKED_LENGTH))
      : JSON.stringify(maskSecrets(input));
  return oneLine(`${tool} ${detail}`);
}
