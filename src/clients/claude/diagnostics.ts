import { samplePayload } from '../canonical/samples.js';
import type { ClientDiagnostics } from '../types/diagnostics.js';
import { deadCondition, ignoredFields, timeLimitSeconds } from './handler-flaws.js';
import { hookSwitches, missingPlugins, needsProjectRoot, pinOverrides, repairPluginObstacle } from './loading.js';
import { sampleTranscript, sampleVariables } from './samples.js';
import { claudeSources, misplacedFiles, pluginDataFolder, projectPlugins, referrers } from './sources.js';
import { toolCalls } from './transcripts.js';
import { unsetVariable } from './variables.js';

export const claudeDiagnostics: ClientDiagnostics = {
  sources: claudeSources,
  misplacedFiles,
  referrers,
  timeoutUnitMs: 1000,

  hookSwitches,
  repairPluginObstacle,
  needsProjectRoot,
  pinOverrides,
  missingPlugins,
  projectPlugins,
  pluginDataFolder,
  ignoredFields,
  deadCondition,
  timeLimitSeconds,
  unsetVariable,
  toolCalls,

  sampleVariables,
  sampleTranscript,
  sample: samplePayload,
};
