// What outranks a key of Codex's settings, and the keys that it does not take from a project.

import type { Json, JsonObject } from '../../support/json.js';
import { ignoredAmong, TO_USER } from '../common/ignored-settings.js';
import type { Rival } from '../types/config.js';
import type { SettingsLevel } from '../types/diagnostics.js';

/** The built-in permission profile that does what a `sandbox_mode` does. */
const profileFor = (mode: Json) => `:${mode === 'workspace-write' ? 'workspace' : mode}`;

export const codexRivals: Rival[] = [
  {
    pin: 'sandbox_mode',
    key: 'default_permissions',
    beats: (profile, mode) => profile !== profileFor(mode),
    // The user's own profiles need the key that chooses among them.
    stays: (file) => file.permissions !== undefined,
  },
  {
    pin: 'default_permissions',
    key: 'sandbox_mode',
    from: 'above',
    beats: (mode, profile) => profile !== profileFor(mode),
  },
  { pin: 'features.codex_hooks', key: 'features.hooks', from: 'anywhere' },
  { pin: 'openai_base_url', key: 'model_provider', beats: (provider) => provider !== 'openai', stays: () => true },
];

const USER = `apps_mcp_product_sku chatgpt_base_url experimental_realtime_webrtc_call_base_url
  experimental_realtime_ws_base_url features.respect_system_proxy model_provider model_providers notify openai_base_url otel
  responses_api_metadata`;

const TO_PROFILE =
  'Put each profile in a file NAME.config.toml beside your own config.toml, and choose it with --profile.';

export const ignoredSettings = (value: JsonObject, level: SettingsLevel) =>
  level === 'user'
    ? []
    : [...ignoredAmong(value, USER, TO_USER), ...ignoredAmong(value, 'profile profiles', TO_PROFILE)];
