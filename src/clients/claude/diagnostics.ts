import { PROJECT_PLACEHOLDER } from '../../model/command.js';
import { canonicalProtocol } from '../canonical/protocol.js';
import { samplePayload } from '../canonical/samples.js';
import type { ClientDiagnostics } from '../types/diagnostics.js';
import { allComponents } from './components.js';
import { KNOWN_FIELDS } from './faults.js';
import { claudeHistory } from './history.js';
import { deadCondition, ignoredOnce } from './hook-checks.js';
import { ignoredSettings } from './ignored-settings.js';
import { hookSwitches, missingPlugins, needsProjectRoot, repairPluginObstacle } from './loading.js';
import { launchPlugin, unfilledOption } from './plugin-options.js';
import { policyBlock } from './policy.js';
import { publishedPlugins, unloadablePlugins } from './published.js';
import { sampleTranscript, sampleVariables } from './samples.js';
import { claudeSources, misplacedFiles, projectPlugins, referrers } from './sources.js';
import { unsetVariables } from './variables.js';

export const claudeDiagnostics: ClientDiagnostics = {
  sources: claudeSources,
  misplacedFiles,
  referrers,
  plugins: {
    published: publishedPlugins,
    rootVariables: ['CLAUDE_PLUGIN_ROOT'],
    misplacedFiles: ['hooks.json', '.claude-plugin/hooks.json', '.claude-plugin/hooks/hooks.json'],
    launch: launchPlugin,
    components: allComponents,
    installedInProjects: projectPlugins,
  },
  protocol: canonicalProtocol,
  windows: {
    ownCommand: ({ shell, command }) => (shell === 'powershell' ? command : undefined),
    filled: /\$\{CLAUDE_(PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)\}/g,
    project: PROJECT_PLACEHOLDER,
    fix: `Install Git for Windows, or write a command that both shells read, such as node "${PROJECT_PLACEHOLDER}/hooks/a.mjs".`,
  },
  history: claudeHistory,
  timeoutUnitMs: 1000,
  knownFields: { handler: KNOWN_FIELDS },
  // A hook has no terminal, so a prompt is answered even without --print.
  startsSession: (args) =>
    args.some((arg, at) => /^(-p|--print|--agent|--model)$/.test(arg) || (at === 0 && arg.includes(' '))) &&
    !args.some((arg) => /^--(bare|safe-mode|setting-sources|settings)\b/.test(arg)),
  ignoredSettings,
  unsetVariables,

  setupChecks: { 'hooks-disabled': hookSwitches, 'hooks-misplaced': unloadablePlugins, 'not-checked': missingPlugins },
  hookChecks: { 'condition-dead': deadCondition, 'field-ignored': ignoredOnce, 'variable-unset': unfilledOption },
  policyBlock,
  repairPluginObstacle,
  needsProjectRoot,
  timeLimitSeconds: ({ event, inPlugin }) => (event === 'SessionEnd' ? (inPlugin ? 1.5 : 60) : undefined),

  sample: samplePayload,
  sampleVariables,
  sampleTranscript,
};
