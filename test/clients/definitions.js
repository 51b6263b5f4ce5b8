// What each pinned client says of its own hooks: Claude Code in the agent SDK's types, Codex in its generated schemas,
// and Gemini CLI in its bundle. A field's type is a list of kinds (`string`, `object`, ...) and quoted values.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import ts from 'typescript';
import { installed, programOf } from './clients.js';

const entriesOf = (list, entry) => Object.fromEntries(list.map(entry));

export function claudeDefinitions() {
  const sdk = (name) => installed(`@anthropic-ai/claude-agent-sdk/${name}`);
  const program = ts.createProgram([sdk('sdk.d.ts'), sdk('sdk-tools.d.ts')], {
    strict: true,
    noResolve: true,
    lib: ['lib.es2022.d.ts'],
    types: [],
  });
  const checker = program.getTypeChecker();
  const exported = program
    .getRootFileNames()
    .flatMap((file) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))));
  const named = (name) => checker.getDeclaredTypeOfSymbol(exported.find((symbol) => symbol.name === name));
  const members = (type) =>
    (type.isUnion() ? type.types : [type]).filter(({ flags }) => !(flags & ts.TypeFlags.Undefined));
  const property = (type, name) => checker.getNonNullableType(checker.getTypeOfSymbol(type.getProperty(name)));
  const item = (type) => checker.getTypeArguments(type)[0];

  function kindOf(type) {
    if (type.isStringLiteral()) return JSON.stringify(type.value);
    if (type.flags & ts.TypeFlags.StringLike) return 'string';
    if (type.flags & ts.TypeFlags.NumberLike) return 'number';
    if (type.flags & ts.TypeFlags.BooleanLike) return 'boolean';
    if (type.flags & ts.TypeFlags.Null) return 'null';
    if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return 'any';
    if (type.isIntersection()) return kindOf(type.types[0]);
    return checker.isArrayLikeType(type) ? 'array' : 'object';
  }
  const fieldsOf = (type) =>
    entriesOf(type.getProperties(), (symbol) => [
      symbol.name,
      [...new Set(members(checker.getTypeOfSymbol(symbol)).map(kindOf))],
    ]);
  const byTag = (type, tag) =>
    entriesOf(members(type).map(fieldsOf), ({ [tag]: [name], ...fields }) => [JSON.parse(name), fields]);

  const [reply, settings] = [named('SyncHookJSONOutput'), named('Settings')];
  const group = item(property(settings, 'hooks').getStringIndexType());
  const aliases = /\{Task:"Agent"[^}]*\}/.exec(readFileSync(sdk('sdk.mjs'), 'utf8'))[0];
  const permissions = Object.entries(fieldsOf(property(settings, 'permissions')));
  return {
    events: members(named('HookEvent')).map(({ value }) => value),
    inputs: byTag(named('HookInput'), 'hook_event_name'),
    toolFields: (tool, part) =>
      members(named(tool.replace(/^(Edit|Write|Read)$/, 'File$1') + part)).flatMap((type) =>
        Object.keys(fieldsOf(type)),
      ),
    top: fieldsOf(reply),
    specific: byTag(property(reply, 'hookSpecificOutput'), 'hookEventName'),
    handlers: byTag(item(property(group, 'hooks')), 'type'),
    aliases: entriesOf([...aliases.matchAll(/(\w+):"(\w+)"/g)], ([, old, current]) => [old, current]),
    settings: { ...fieldsOf(settings), ...entriesOf(permissions, ([name, type]) => [`permissions.${name}`, type]) },
  };
}

function schemaFields({ properties = {} }, definitions) {
  const kindsOf = (schema) => {
    const inner = schema.$ref ? definitions[schema.$ref.split('/').at(-1)] : schema.allOf?.[0];
    if (inner) return kindsOf(inner);
    const values = schema.const ? [schema.const] : schema.enum;
    return values?.map((value) => JSON.stringify(value)) ?? [schema.type ?? 'any'].flat();
  };
  return entriesOf(Object.entries(properties), ([name, schema]) => [name, kindsOf(schema)]);
}

/** The schemas of hooks' inputs and replies are in the program itself, as pretty-printed JSON. */
function embeddedSchemas(part) {
  const vendor = installed(`@openai/codex-${process.platform}-${process.arch}/vendor`);
  const bytes = readFileSync(join(vendor, readdirSync(vendor)[0], 'bin', 'codex'));
  const schemas = [];
  const title = `.command.${part}"`;
  for (let at = bytes.indexOf(title); at >= 0; at = bytes.indexOf(title, at + 1)) {
    const start = bytes.lastIndexOf('{\n  "$schema"', at);
    schemas.push(JSON.parse(bytes.toString('utf8', start, bytes.indexOf('\n}', start) + 2)));
  }
  return schemas;
}

const pascalCase = (name) => name.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase());

export function codexDefinitions() {
  const home = mkdtempSync(join(tmpdir(), 'hookctl-schema-'));
  try {
    const args = [programOf('codex'), 'app-server', 'generate-json-schema', '--out', home];
    execFileSync(process.execPath, args, { env: { HOME: home }, stdio: 'pipe' });
    const { definitions } = JSON.parse(readFileSync(join(home, 'codex_app_server_protocol.v2.schemas.json'), 'utf8'));
    const handlers = definitions.ConfiguredHookHandler.oneOf.map((schema) => schemaFields(schema, definitions));
    const replies = embeddedSchemas('output').map((schema) => {
      const { hookSpecificOutput, ...top } = schemaFields(schema, schema.definitions);
      const inner = Object.entries(schema.definitions ?? {}).find(([name]) => name.includes('HookSpecificOutput'))?.[1];
      const { hookEventName, ...specific } = schemaFields(inner ?? {}, schema.definitions);
      return [pascalCase(schema.title.split('.')[0]), { top, specific }];
    });
    return {
      events: definitions.HookEventName.enum.map(pascalCase),
      handlers: entriesOf(handlers, ({ type: [name], ...fields }) => [JSON.parse(name), fields]),
      inputs: entriesOf(embeddedSchemas('input'), ({ title, properties }) => [
        pascalCase(title.split('.')[0]),
        Object.keys(properties),
      ]),
      replies: Object.fromEntries(replies),
    };
  } finally {
    rmSync(home, { recursive: true });
  }
}

/** The package ships no declarations, but its bundle has the compiled form of hooks/types.ts. */
export function geminiDefinitions() {
  const folder = installed('@google/gemini-cli/bundle');
  const bundle = readdirSync(folder)
    .filter((name) => name.startsWith('chunk-'))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .find((text) => text.includes('var DefaultHookOutput = class'));
  const types = /\/\/ packages\/core\/dist\/src\/hooks\/types\.js\n(.*?)\n\/\/ packages/s.exec(bundle)[1];
  const all = (text, pattern) => [...new Set([...text.matchAll(pattern)].map(([, name]) => name))];
  const constant = (name) => new RegExp(`var ${name} = "(\\w+)"`).exec(bundle)[1];
  const base = all(/^ +createBaseInput\(.*?return \{(.*?)\};/ms.exec(bundle)[1], /^ +(\w+):/gm);
  const inputs = bundle.matchAll(/this\.createBaseInput\(HookEventName\.(\w+)\),?\n(.*?)\n {4}\};/gs);
  const tools = bundle.matchAll(
    /^ +name: (\w+_TOOL_NAME),\n(?:(?!\n +name: ).)*?\n {6}properties: \{\n(.*?)\n {6}\}/gms,
  );
  const parameter = (key) => (key.startsWith('[') ? constant(key.slice(1, -1)) : key);
  return {
    inputs: entriesOf([...inputs], ([, event, body]) => [
      event,
      [...base, ...all(body, /(?:^ +|&& \{ )(\w+)(?=[:,]|$)/gm)],
    ]),
    tools: entriesOf([...tools], ([, name, body]) => [
      constant(name),
      all(body, /^ {8}(\[\w+\]|\w+): /gm).map(parameter),
    ]),
    events: all(types, /HookEventName\d*\["(\w+)"\]/g),
    top: all(types, /this\.(\w+) = data\./g),
    specific: all(types, /"(\w+)" in this\.hookSpecificOutput/g),
    aliases: entriesOf(
      [.../var TOOL_LEGACY_ALIASES = \{(.*?)\}/s.exec(bundle)[1].matchAll(/^ +(\w+): (\w+)/gm)],
      ([, old, name]) => [old, constant(name)],
    ),
  };
}
