import { CLIENTS } from '../../clients/index.js';
import { dropTrailingCommas } from '../../formats/json.js';
import type { UserError } from '../../support/errors.js';
import { isObject, tryParseJson } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { otherComponents } from '../analysis/components.js';
import { brief } from '../brief.js';
import type { Disk } from '../disk.js';
import type { Repair } from '../fix.js';
import type { ClientSource, LoadedClientFile } from '../hooks.js';
import { defineRule, type RuleFinding } from '../rule.js';

function withoutTrailingCommas(text: string): string {
  const fixed = dropTrailingCommas(text);
  return isObject(tryParseJson(fixed)) ? fixed : text;
}

function whatIsWrong({ reason, place }: UserError): string {
  const column = place?.column ? `At column ${place.column}, ` : '';
  const sentence = column + reason.replace(/^not valid/, 'this is not valid');
  return sentence.replace(/^./, (first) => first.toUpperCase());
}

function cause({ path: file, text }: LoadedClientFile, error: UserError): Omit<RuleFinding, 'severity' | 'message'> {
  const line = error.place?.line;
  const excerpt = line ? brief(text.split('\n')[line - 1] ?? '', 200) : undefined;
  return { fix: whatIsWrong(error), file, line, excerpt };
}

function withHooks(source: LoadedClientFile): RuleFinding[] {
  const { error, path: file, client, text, component, plugin } = source;
  if (!error) return [];
  const repair: Repair = { kind: 'text', file, summary: 'removed a trailing comma', edit: withoutTrailingCommas };
  const subject = `${component ? 'the front matter of ' : ''}${displayPath(file)}`;
  return [
    {
      severity: 'error',
      message: `${CLIENTS[client].title} cannot read ${subject}, so none of its hooks${component || plugin ? '' : ' or settings'} is in force.`,
      ...cause(source, error),
      repair: withoutTrailingCommas(text) === text ? undefined : repair,
    },
  ];
}

/** No hook depends on such a file, so it gets a note. */
async function withoutHooks(source: ClientSource, disk: Disk): Promise<RuleFinding[]> {
  const file = { ...source, ...(await disk.loadSource(source)) };
  if (!file.error) return [];
  const message = `${CLIENTS[file.client].title} cannot read the front matter of ${displayPath(file.path)}, so none of its keys is in force.`;
  return [{ severity: 'info', message, ...cause(file, file.error) }];
}

export const fileUnreadable = defineRule({
  id: 'file-unreadable',
  // A settings file, a plugin's manifest or hook file, or the front matter of a skill or an agent does not parse, so
  // nothing in it is in force. A fault anywhere in front matter turns all of its hooks off. If it has no hooks, this is
  // only a note.
  description: 'A settings file, or the front matter of a skill or an agent, cannot be parsed',
  async check(context) {
    const notes = await Promise.all(otherComponents(context).map((source) => withoutHooks(source, context.disk)));
    return [...context.files.flatMap(withHooks), ...notes.flat()];
  },
});
