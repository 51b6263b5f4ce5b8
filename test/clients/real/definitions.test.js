// When a client's version is raised, these show what hookctl must learn.
import { describe, expect, test } from 'vitest';
import { TOOL_INPUTS, TOOL_RESULTS } from '../../../src/clients/canonical/input-fields.ts';
import { canonicalProtocol } from '../../../src/clients/canonical/protocol.ts';
import { SPECIFIC_FIELDS, TOP_FIELDS } from '../../../src/clients/canonical/reply-fields.ts';
import { knownSubjects } from '../../../src/clients/canonical/vocabulary.ts';
import { claudeFaults, HANDLER_FIELDS, HANDLER_TYPES } from '../../../src/clients/claude/faults.ts';
import { STRICT_KEYS } from '../../../src/clients/claude/setting-types.ts';
import { codex } from '../../../src/clients/codex/config.ts';
import { MODEL_EVENTS } from '../../../src/clients/codex/faults.ts';
import { CODEX_REPLIES } from '../../../src/clients/codex/output.ts';
import { codexProtocol } from '../../../src/clients/codex/protocol.ts';
import { GEMINI_TOP_FIELDS } from '../../../src/clients/gemini/output.ts';
import { TOOL_INPUTS as GEMINI_INPUTS, geminiProtocol } from '../../../src/clients/gemini/protocol.ts';
import { GEMINI_EVENTS } from '../../../src/clients/gemini/runtime.ts';
import { OLD_TOOLS, TOOLS } from '../../../src/clients/gemini/tools.ts';
import { EVENT_NAMES, rulesOf } from '../../../src/model/events.ts';
import { OLD_TOOL_NAMES } from '../../../src/model/matcher.ts';
import { mapValues, withValue } from '../../../src/support/json.ts';
import { claudeDefinitions, codexDefinitions, geminiDefinitions } from '../definitions.js';

const sorted = (names) => [...new Set(names)].sort();
const KINDS = { strings: 'array', objects: 'array' };
const asKinds = (types = {}) =>
  mapValues(types, (type) => sorted(Array.isArray(type) ? type.map((value) => `"${value}"`) : [KINDS[type] ?? type]));
const comparable = (fields) => mapValues(fields, sorted);

describe('Claude Code', () => {
  const { events, inputs, toolFields, top, specific, handlers, aliases, settings } = claudeDefinitions();

  test('events', () => expect(sorted(EVENT_NAMES)).toEqual(sorted(events)));

  test.each(events)('the input of %s', (event) => {
    expect(sorted(canonicalProtocol.inputFields(event))).toEqual(
      sorted(['hook_event_name', ...Object.keys(inputs[event])]),
    );
  });

  test.each([
    ['Input', TOOL_INPUTS],
    ['Output', TOOL_RESULTS],
  ])("each tool's %s", (part, table) => {
    for (const [tool, fields] of Object.entries(table))
      expect(sorted(fields), tool).toEqual(sorted(toolFields(tool, part)));
  });

  test('reply fields', () => {
    expect(asKinds(TOP_FIELDS)).toEqual(comparable(top));
    expect(mapValues(SPECIFIC_FIELDS, asKinds)).toEqual(mapValues(specific, comparable));
  });

  test('the values that matchers are tried on', () => {
    const unknown = events.flatMap((event) => {
      const values = (inputs[event][rulesOf(event).matchField] ?? []).filter((kind) => kind.startsWith('"'));
      return values
        .filter((value) => !knownSubjects(event).includes(JSON.parse(value)))
        .map((value) => `${event} ${value}`);
    });
    expect(unknown).toEqual([]);
  });

  test('handler types and fields', () => {
    const known = ['timeout', ...Object.values(HANDLER_TYPES).flat(), ...Object.keys(HANDLER_FIELDS)];
    expect(sorted(Object.keys(HANDLER_TYPES))).toEqual(sorted(Object.keys(handlers)));
    expect(
      Object.values(handlers)
        .flatMap(Object.keys)
        .filter((name) => !known.includes(name)),
    ).toEqual([]);
  });

  test('tool aliases', () => {
    const known = Object.entries(OLD_TOOL_NAMES).flatMap(([current, names]) => names.map((old) => [old, current]));
    expect(Object.fromEntries(known)).toEqual(aliases);
  });

  test('no value of a type that a setting allows is taken for a fault', () => {
    const EXAMPLES = {
      string: 'text',
      number: 1,
      boolean: false,
      array: [],
      object: { type: 'command' },
      null: null,
      any: 1,
    };
    const refused = Object.entries(settings)
      .filter(([name]) => name !== 'hooks')
      .flatMap(([name, kinds]) => kinds.map((kind) => [name, kind.startsWith('"') ? JSON.parse(kind) : EXAMPLES[kind]]))
      .filter(
        ([name, value]) =>
          claudeFaults(withValue({}, name.split('.'), name === 'enabledPlugins' ? {} : value)).length > 0,
      );
    expect(refused).toEqual([]);
    expect(
      Object.values(STRICT_KEYS)
        .flat()
        .filter((name) => name in settings).length,
    ).toBeGreaterThan(90);
  });
});

describe('Codex', () => {
  const { events, handlers, inputs, replies } = codexDefinitions();

  test('events', () => expect(sorted([...Object.values(codex.events), ...MODEL_EVENTS])).toEqual(sorted(events)));

  test.each(Object.entries(codex.events))('the input of %s', (event, own) => {
    expect(sorted(codexProtocol.inputFields(event))).toEqual(sorted(inputs[own]));
  });

  test('reply fields', () => {
    const known = mapValues(CODEX_REPLIES, ({ top, specific }) => ({ top: asKinds(top), specific: asKinds(specific) }));
    expect(known).toEqual(mapValues(replies, (parts) => mapValues(parts, comparable)));
  });

  test('handler types and fields', () => {
    expect(sorted(Object.keys(handlers))).toEqual(['agent', 'command', 'mcp_tool', 'prompt']);
    const VALUES = { async: true, additionalContextLimit: 0, onFailure: 'continue', timeout: 5 };
    const refused = Object.keys(handlers.command)
      .map((name) => name.replace('timeoutSec', 'timeout'))
      .filter(
        (name) =>
          'reason' in
          codex.importEntry({ event: 'Stop', handler: { type: 'command', command: 'x', [name]: VALUES[name] ?? 'x' } }),
      );
    expect(refused).toEqual([]);
  });
});

describe('Gemini CLI', () => {
  const { events, inputs, tools, top, specific, aliases } = geminiDefinitions();

  test('events', () => expect(sorted(Object.values(GEMINI_EVENTS))).toEqual(sorted(events)));

  test.each(Object.entries(GEMINI_EVENTS))('the input of %s', (event, own) => {
    expect(sorted(geminiProtocol.inputFields(event))).toEqual(sorted(inputs[own]));
  });

  test("each tool's input", () => {
    for (const [tool, fields] of Object.entries(GEMINI_INPUTS))
      expect(sorted(fields), tool).toEqual(sorted(tools[tool]));
  });

  test('reply fields', () => {
    expect(sorted(GEMINI_TOP_FIELDS)).toEqual(sorted(top));
    // hookctl reads the first two. The others pass through, and the differential test has a case for each.
    const known = [
      'additionalContext',
      'tool_input',
      'tailToolCallRequest',
      'clearContext',
      'llm_request',
      'llm_response',
      'toolConfig',
    ];
    expect(sorted(specific)).toEqual(sorted(known));
  });

  test('tool aliases', () => {
    expect(Object.keys(aliases).length).toBeGreaterThan(0);
    for (const [old, current] of Object.entries(aliases)) expect(OLD_TOOLS[old], old).toEqual(TOOLS[current]);
  });
});
