import { canonicalProtocol } from '../canonical/protocol.js';
import { samplePayload } from '../canonical/samples.js';
import type { ClientDiagnostics } from '../types/diagnostics.js';
import { allComponents } from './components.js';
import { deadCondition, ignoredFields, timeLimitSeconds } from './handler-flaws.js';
import { ignoredSettings } from './ignored-settings.js';
import { hookSwitches, missingPlugins, needsProjectRoot, repairPluginObstacle } from './loading.js';
import { unfilledOption } from './plugin-options.js';
import { policyBlock } from './policy.js';
import { publishedPlugins, unloadablePlugins } from './published.js';
import { sampleTranscript, sampleVariables } from './samples.js';
import { claudeSources, misplacedFiles, pluginDataFolder, projectPlugins, referrers } from './sources.js';
import { unsetVariable } from './variables.js';

export const claudeDiagnostics: ClientDiagnostics = {
  sources: claudeSources,
  published: publishedPlugins,
  pluginVariables: ['CLAUDE_PLUGIN_ROOT'],
  misplacedFiles,
  referrers,
  timeoutUnitMs: 1000,
  protocol: canonicalProtocol,
  startsSession: (args) =>
    args.some((arg) => arg === '-p' || arg === '--print') &&
    !args.some((arg) => /^--(bare|safe-mode|setting-sources|settings)\b/.test(arg)),
  ignoredSettings,

  components: allComponents,
  misplacedInPlugin: ['hooks.json', '.claude-plugin/hooks.json', '.claude-plugin/hooks/hooks.json'],
  unloadablePlugins,
  hookSwitches,
  policyBlock,
  repairPluginObstacle,
  needsProjectRoot,
  missingPlugins,
  projectPlugins,
  pluginDataFolder,
  ignoredFields,
  deadCondition,
  timeLimitSeconds,
  unsetVariable,
  unfilledPlaceholder: unfilledOption,

  sampleVariables,
  sampleTranscript,
  sample: samplePayload,
};
