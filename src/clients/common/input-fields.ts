// Tables of the fields that a client sends, and what follows from them for the tools that a matcher takes.

import { mapValues } from '../../support/json.js';
import type { AbsentField } from '../types/protocol.js';

export type FieldLists = Readonly<Record<string, readonly string[]>>;

/** Each list is written as one text, with white space between the names. */
export const fieldLists = (texts: Record<string, string>): FieldLists =>
  mapValues(texts, (text) => text.match(/\S+/g) ?? []);

/** The fields of an event or a tool. Undefined for one that the table lacks, which may have any. */
export const fieldsOf = (lists: FieldLists, name: string) => (Object.hasOwn(lists, name) ? lists[name] : undefined);

/** The names that a matcher lists, also as an anchored regex. Undefined for one that may take others. */
export function namesIn(matcher: string | undefined): string[] | undefined {
  const [, list] = /^\^?(?:\((?:\?:)?)?(\w[\w\s|,]*)\)?\$?$/.exec(matcher ?? '') ?? [];
  return list?.match(/\w+/g) ?? undefined;
}

/** Each group has the names that clients and tutorials give to one thing. */
const SYNONYMS = [
  'file_path path filePath filepath file filename file_name target_file notebook_path',
  'command cmd',
  'content file_text contents',
  'new_string new_str newString new_content new_text',
  'old_string old_str oldString old_content old_text',
  'subagent_type agent_type agent_name agent',
  'stdout llmContent text_result_for_llm textResultForLlm output content result text',
].map((names) => names.split(' '));

/** Why none of these tools has a field. Undefined when one has it, or is not in the table. */
export function absentFromTools(
  field: string,
  tools: readonly string[] | undefined,
  lists: FieldLists,
  part: 'input' | 'result',
): AbsentField | undefined {
  if (!tools?.length || !tools.every((tool) => fieldsOf(lists, tool)?.includes(field) === false)) return undefined;
  const sent = [...new Set(tools.flatMap((tool) => fieldsOf(lists, tool) ?? []))];
  const instead = SYNONYMS.filter((names) => names.includes(field))
    .flat()
    .find((name) => sent.includes(name));
  return {
    why: `the ${part} of ${tools.join(' or ')} does not have`,
    fix: instead ? `Read "${instead}".` : `Its fields include ${sent.slice(0, 6).join(', ')}.`,
    instead,
  };
}
