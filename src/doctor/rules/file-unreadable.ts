import { CLIENTS } from '../../clients/index.js';
import type { UserError } from '../../support/errors.js';
import { isObject, tryParseJson } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { brief } from '../brief.js';
import type { Repair } from '../fix.js';
import { defineRule } from '../rule.js';

function withoutTrailingCommas(text: string): string {
  const mended = text.replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/g, '$1');
  return isObject(tryParseJson(mended)) ? mended : text;
}

function whatIsWrong({ reason, place }: UserError): string {
  const column = place?.column ? `At column ${place.column}, ` : '';
  const sentence = column + reason.replace(/^not valid/, 'this is not valid');
  return sentence.replace(/^./, (first) => first.toUpperCase());
}

export const fileUnreadable = defineRule({
  id: 'file-unreadable',
  description: 'A settings file cannot be parsed',
  check: ({ files }) =>
    files.flatMap(({ error, path: file, client, text, component, plugin }) => {
      if (!error) return [];
      const repair: Repair = { kind: 'text', file, summary: 'removed a trailing comma', edit: withoutTrailingCommas };
      const subject = `${component ? 'the hooks in the front matter of ' : ''}${displayPath(file)}`;
      const line = error.place?.line;
      return {
        severity: 'error',
        message: `${CLIENTS[client].title} cannot read ${subject}, so none of its hooks${component || plugin ? '' : ' or settings'} is in force.`,
        fix: whatIsWrong(error),
        file,
        line,
        excerpt: line ? brief(text.split('\n')[line - 1] ?? '', 200) : undefined,
        repair: withoutTrailingCommas(text) === text ? undefined : repair,
      };
    }),
});
