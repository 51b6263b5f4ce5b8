// What outranks a key of Claude Code's settings.

import { type Json, type JsonObject, valueAt } from '../../support/json.js';
import { isOn, switchDiffers } from '../common/rivals.js';
import type { Rival } from '../types/config.js';

const EFFORTS: Json[] = ['low', 'medium', 'high', 'xhigh', 'max'];
const isLower = (cap: Json, pinned: Json) => EFFORTS.includes(cap) && EFFORTS.indexOf(cap) < EFFORTS.indexOf(pinned);
const isOff = (value: Json) => /^(0|false|no|off)$/i.test(String(value));
const turnsOff = (value: Json, pinned: Json) => isOn(value) && pinned === true;
const turnsOn = (value: Json, pinned: Json) => isOn(value) && pinned === false;

/** A tool that switches providers sets the model together with the endpoint that serves it. */
const hasEndpoint = (file: JsonObject) => Boolean(valueAt(file, ['env', 'ANTHROPIC_BASE_URL']));

/** A variable can be set under `env` in any settings file, which overrides the shell's value. */
const variable = (pin: string, name: string, beats?: Rival['beats']): Rival => ({
  pin,
  key: `env.${name}`,
  variable: name,
  from: 'anywhere',
  beats,
});

/** A credential or a choice of provider. */
const access = (pin: string, name: string, beats: Rival['beats'] = Boolean): Rival => ({
  ...variable(pin, name, beats),
  stays: () => true,
});

export const claudeRivals: Rival[] = [
  ...['effortLevel', 'maxEffortLevel', 'autoCompactWindow'].map(
    (pin): Rival => ({ pin, key: `modelSettings.*.${pin}`, isPerModel: true }),
  ),
  { pin: 'modelSettings.*.effortLevel', key: 'effortLevel', from: 'above' },
  ...['effortLevel', 'modelSettings.*.effortLevel'].flatMap((pin): Rival[] => [
    variable(pin, 'CLAUDE_CODE_EFFORT_LEVEL'),
    { pin, key: 'maxEffortLevel', from: 'anywhere', addsUp: true, beats: isLower },
  ]),
  { pin: 'effortLevel', key: 'modelSettings.*.maxEffortLevel', from: 'anywhere', addsUp: true, beats: isLower },
  { ...variable('model', 'ANTHROPIC_MODEL'), stays: hasEndpoint },

  { pin: 'verbose', key: 'viewMode', from: 'anywhere', beats: (mode, pinned) => (mode === 'verbose') !== pinned },
  { pin: 'voiceEnabled', key: 'voice.enabled', from: 'anywhere' },
  ...['commit', 'pr'].map(
    (part): Rival => ({
      pin: 'includeCoAuthoredBy',
      key: `attribution.${part}`,
      from: 'anywhere',
      beats: (text, pinned) => Boolean(text) !== pinned,
    }),
  ),

  variable('autoCompactWindow', 'CLAUDE_CODE_AUTO_COMPACT_WINDOW'),
  variable('processWrapper', 'CLAUDE_CODE_PROCESS_WRAPPER'),
  variable(
    'alwaysThinkingEnabled',
    'MAX_THINKING_TOKENS',
    (tokens, pinned) => tokens !== '' && Number(tokens) > 0 !== pinned,
  ),
  variable('autoMemoryEnabled', 'CLAUDE_CODE_DISABLE_AUTO_MEMORY', (off, pinned) => switchDiffers(off, !pinned)),
  variable('includeGitInstructions', 'CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS', (off, pinned) =>
    switchDiffers(off, !pinned),
  ),
  variable('awaySummaryEnabled', 'CLAUDE_CODE_ENABLE_AWAY_SUMMARY', switchDiffers),
  variable('axScreenReader', 'CLAUDE_AX_SCREEN_READER', switchDiffers),
  variable('promptSuggestionEnabled', 'CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION', switchDiffers),
  variable('tui', 'CLAUDE_CODE_NO_FLICKER', (on, pinned) => switchDiffers(on, pinned === 'fullscreen')),
  variable('tui', 'CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN', (off, pinned) => turnsOff(off, pinned === 'fullscreen')),
  variable('advisorModel', 'CLAUDE_CODE_DISABLE_ADVISOR_TOOL', isOn),
  variable('autoCompactEnabled', 'DISABLE_AUTO_COMPACT', turnsOff),
  variable('enableWorkflows', 'CLAUDE_CODE_DISABLE_WORKFLOWS', turnsOff),
  variable('fastMode', 'CLAUDE_CODE_DISABLE_FAST_MODE', turnsOff),
  variable('fileCheckpointingEnabled', 'CLAUDE_CODE_DISABLE_FILE_CHECKPOINTING', turnsOff),
  variable('disableAgentView', 'CLAUDE_CODE_DISABLE_AGENT_VIEW', turnsOn),
  variable('disableArtifact', 'CLAUDE_CODE_DISABLE_ARTIFACT', turnsOn),
  variable('disableBundledSkills', 'CLAUDE_CODE_DISABLE_BUNDLED_SKILLS', turnsOn),
  variable('disableWorkflows', 'CLAUDE_CODE_DISABLE_WORKFLOWS', turnsOn),
  variable('disableClaudeAiConnectors', 'ENABLE_CLAUDEAI_MCP_SERVERS', (on, pinned) => isOff(on) && pinned === false),

  // For these keys the stricter value wins, whichever file has it.
  ...Object.entries({
    'sandbox.allowUnsandboxedCommands': false,
    enableArtifact: false,
    isolatePeerMachines: true,
  }).map(
    ([pin, strict]): Rival => ({
      pin,
      key: pin,
      from: 'anywhere',
      addsUp: true,
      beats: (value, pinned) => value === strict && pinned !== strict,
    }),
  ),

  access('apiKeyHelper', 'ANTHROPIC_AUTH_TOKEN'),
  access('apiKeyHelper', 'ANTHROPIC_API_KEY'),
  access('env.ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', (token, pinned) => Boolean(token && pinned)),
  ...['BEDROCK', 'VERTEX', 'FOUNDRY'].map((name) => access('env.ANTHROPIC_BASE_URL', `CLAUDE_CODE_USE_${name}`, isOn)),
];
