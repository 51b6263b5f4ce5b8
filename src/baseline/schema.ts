import * as z from 'zod';
import { BUILTINS } from '../builtins/definitions.js';
import { duration, filePath, oneOrMany, regexText, text } from '../builtins/option-types.js';
import { KNOWN_EVENTS } from '../clients/index.js';
import { CLIENT_IDS } from '../model/clients.js';
import type { WrittenHook } from '../model/hook-forms.js';
import type { Json, JsonObject } from '../support/json.js';

const fields = z.record(z.string(), z.any() as z.ZodType<Json>) satisfies z.ZodType<JsonObject>;
const mode = z.enum(['merge', 'replace']).describe('merge keeps what the baseline does not name. replace removes it.');
const event = text.meta({ examples: KNOWN_EVENTS });
/** YAML reads 5 as a number. One such as 1.10 would not come back as it was written, so it needs quotes. */
const word = z.union([
  z.string(),
  z.custom<number>(Number.isSafeInteger, 'Put it in quotes.').meta({ type: 'integer' }).transform(String),
]);
const clientId = z.enum(CLIENT_IDS);

const managed = {
  mode: mode.optional(),
  settings: fields.nullish().describe('Restored at every session start.'),
  pins: fields.nullish().describe('Dotted paths, also held during a session. null means that the key must be absent.'),
};

const expectation = z.strictObject({
  file: filePath.optional().describe('Each run creates or changes this file.'),
  contains: regexText.optional().describe('What the run writes to the file matches this regex.'),
  output: z
    .union([z.literal(true), regexText])
    .optional()
    .describe('Each run prints something, or something that matches.'),
  sqlite: filePath.optional().describe('A database whose rows grow as the hook runs.'),
  table: text.optional(),
  column: text.optional().describe('Count only the rows in which this column is filled.'),
  within: z.int().min(1).optional().describe('Flag after this many runs in a row without evidence. Default 3.'),
  on: event.optional().describe("Count only this event's runs."),
});

const plainHook = z.strictObject({
  match: z.string().optional().describe('Tool names separated by |, or a regex.'),
  run: z
    .union([text, z.array(word).min(1)])
    .optional()
    .describe('A shell command, or a list run without a shell.'),
  use: text.optional().meta({ description: 'A built-in, instead of run.', examples: Object.keys(BUILTINS) }),
  with: fields.optional().describe("The built-in's options."),
  before: oneOrMany(word).optional().describe('Hooks that must run after this one.'),
  after: oneOrMany(word).optional().describe('Hooks that must run before this one.'),
  cleanup: z.boolean().optional().describe('Run after every other hook of the event, whatever became of them.'),
  parallel: z.boolean().optional().describe('Start together with neighbours that have this too.'),
  timeout: duration.optional().describe('Seconds, or 500ms, 30s, 2m.'),
  onFailure: z.enum(['warn', 'block', 'native']).optional().describe('What a crash, timeout or missing script means.'),
  expect: oneOrMany(expectation).optional().describe('The evidence that the hook works.'),
  record: z
    .boolean()
    .optional()
    .describe('Run it through hookctl, so that every run is in the ledger and it can be muted.'),
  profiles: oneOrMany(word).optional().describe("Limit the hook to these profiles of the user's baseline."),
  enabled: z.boolean().optional().describe('With false, the hook stays in the baseline and does not run.'),
  required: z.boolean().optional().describe('A baseline that extends this one cannot drop, mute or change the hook.'),
  dialect: clientId.optional().describe("The hook is written for this client's own matchers, payloads and replies."),
  statusMessage: z.string().optional().describe('Shown by the client while the hook runs.'),
  standalone: z
    .union([z.boolean(), fields])
    .optional()
    .describe('Give the hook its own entry, with these client fields.'),
});

const form = plainHook.pick({
  match: true,
  run: true,
  dialect: true,
  timeout: true,
  statusMessage: true,
  onFailure: true,
  standalone: true,
  parallel: true,
});
const on = z
  .union([event, z.array(event), z.record(z.string(), form.nullable())])
  .optional()
  .describe("The event, in Claude Code's names for every client. A map gives each event the keys that differ there.");
const clientForm = form.extend({ on }).nullish();
const hook = plainHook.extend({
  on,
  clients: z
    .union([clientId, z.array(clientId), z.strictObject(Object.fromEntries(CLIENT_IDS.map((id) => [id, clientForm])))])
    .optional()
    .describe('Limit the hook to these clients. A map gives each client the keys that differ there.'),
}) satisfies z.ZodType<WrittenHook>;

const pluginExpectation = expectation.extend({
  on: event.optional().describe("The event of the plugin's hook."),
  match: z.string().optional().describe('Count only the occurrences that this matcher takes.'),
});
const plugin = z.strictObject({
  expect: oneOrMany(pluginExpectation).optional().describe("The evidence that the plugin's hooks work."),
  off: z
    .union([z.boolean(), event, z.array(event)])
    .optional()
    .describe('Turn off its hooks, or those of these events. Its skills and commands stay.'),
});

const profile = z.strictObject({ dir: filePath.optional().describe("The client's config folder."), ...managed });
const profiles = z
  .record(z.string(), z.union([profile, z.literal(false)]))
  .nullish()
  .describe("In the user's baseline: the config folders to regenerate, each with its own overrides.");
const subfolders = z.boolean().optional().describe("A launch from a subfolder runs the project's hooks too.");
const client = z.union([z.strictObject({ ...managed, profiles, subfolders }), z.literal(false)]).nullish();
const generatedFile = z.strictObject({
  ...managed,
  template: filePath.optional().describe('The text to keep in the file.'),
});
const ignored = z.strictObject({ id: text, file: filePath.optional(), hook: text.optional() });

export const baselineSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal([1, 2, 3]).optional().describe('Below 3, and without it, record defaults to true.'),
  record: z.boolean().nullish().describe("The default of every hook's record."),
  resident: z.boolean().nullish().describe('Keep one dispatcher alive for each Claude Code process.'),
  protect: z.boolean().nullish().describe("With false, no rules keep the agent from the baseline and hookctl's files."),
  extends: oneOrMany(text).nullish().describe('Layers under this file: hookctl:PRESET, a file or an npm package.'),
  clients: z.strictObject(Object.fromEntries(CLIENT_IDS.map((id) => [id, client]))).nullish(),
  files: z
    .record(z.string(), z.union([generatedFile, z.literal(false)]))
    .nullish()
    .describe('Other generated files, by path.'),
  clear: oneOrMany(filePath).nullish().describe('Folders emptied into a backup at a fresh start-up.'),
  hooks: z
    .record(z.string(), z.union([hook, z.literal(false)]))
    .nullish()
    .describe('By id. false drops an inherited hook.'),
  plugins: z
    .record(z.string(), z.union([plugin, z.literal(false)]))
    .nullish()
    .describe("Claude Code's plugins, by name, with or without @marketplace."),
  doctor: z.strictObject({ ignore: z.array(ignored).nullish().describe('Findings to leave out.') }).nullish(),
});

export type BaselineValue = z.infer<typeof baselineSchema>;
export type PluginSpec = z.infer<typeof plugin>;
export type ManagedSpec = z.infer<z.ZodObject<typeof managed>>;

/** The JSON Schema for editors. Each built-in's options are checked once `use` names it. */
export function editorSchema(): { title: string } {
  const convert = (schema: z.ZodType) =>
    z.toJSONSchema(schema, { target: 'draft-7', io: 'input', unrepresentable: 'any' });
  const root = convert(baselineSchema);
  const allOf = Object.entries(BUILTINS).map(([name, { options }]) => {
    const { $schema, ...schema } = convert(options);
    const condition = { type: 'object', required: ['use'], properties: { use: { const: name } } };
    // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
    return { if: condition, then: { properties: { with: schema } } };
  });
  const builtins = allOf.length > 0 && { allOf: [{ properties: { hooks: { additionalProperties: { allOf } } } }] };
  return { ...root, title: 'hookctl baseline', ...builtins };
}
