// What outranks a key of Gemini CLI's settings, and the keys that it does not take from every file.

import type { Json, JsonObject } from '../../support/json.js';
import { ignoredAmong, TO_USER } from '../common/ignored-settings.js';
import { switchDiffers } from '../common/rivals.js';
import type { Rival } from '../types/config.js';
import type { SettingsLevel } from '../types/diagnostics.js';

/**
 * Older names, and the newer ones with the opposite meaning. Gemini translates each file separately, and the newer name
 * wins.
 */
const NEGATED = {
  'general.disableAutoUpdate': 'general.enableAutoUpdate',
  'general.disableUpdateNag': 'general.enableAutoUpdateNotification',
  'context.fileFiltering.disableFuzzySearch': 'context.fileFiltering.enableFuzzySearch',
};

const saysOpposite = (value: Json, pinned: Json) => value === pinned;

export const geminiRivals: Rival[] = [
  ...Object.entries(NEGATED).flatMap(([older, newer]): Rival[] => [
    { pin: older, key: newer, beats: saysOpposite },
    { pin: newer, key: older, from: 'above', beats: saysOpposite },
  ]),
  { pin: 'experimental.topicUpdateNarration', key: 'general.topicUpdateNarration', from: 'anywhere' },
  { pin: 'model.name', variable: 'GEMINI_MODEL' },
  {
    pin: 'tools.sandbox',
    variable: 'GEMINI_SANDBOX',
    beats: (value, pinned) => /^(0|false)$/i.test(String(value)) === Boolean(pinned),
  },
  { pin: 'telemetry.enabled', variable: 'GEMINI_TELEMETRY_ENABLED', beats: switchDiffers },
  { pin: 'telemetry.logPrompts', variable: 'GEMINI_TELEMETRY_LOG_PROMPTS', beats: switchDiffers },
  { pin: 'telemetry.traces', variable: 'GEMINI_TELEMETRY_TRACES_ENABLED', beats: switchDiffers },
  { pin: 'telemetry.useCollector', variable: 'GEMINI_TELEMETRY_USE_COLLECTOR', beats: switchDiffers },
  { pin: 'telemetry.otlpEndpoint', variable: 'GEMINI_TELEMETRY_OTLP_ENDPOINT' },
  { pin: 'telemetry.otlpProtocol', variable: 'GEMINI_TELEMETRY_OTLP_PROTOCOL' },
  { pin: 'telemetry.outfile', variable: 'GEMINI_TELEMETRY_OUTFILE' },
  { pin: 'telemetry.target', variable: 'GEMINI_TELEMETRY_TARGET' },
];

export const ignoredSettings = (value: JsonObject, level: SettingsLevel) => [
  ...ignoredAmong(value, 'admin', "Remove it. It works only in an organisation's remote admin controls."),
  ...(level === 'user' ? [] : ignoredAmong(value, 'advanced.autoConfigureMemory', TO_USER)),
];
