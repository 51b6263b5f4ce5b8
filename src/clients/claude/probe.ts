import type { Probe } from '../probe.js';
import { handlerFlaws } from './handler-flaws.js';
import { loadingFindings } from './loading.js';
import { samplePayload, sampleTranscript, sampleVariables } from './samples.js';
import { claudeSources, referrers, strayFiles } from './sources.js';
import { unsetVariable } from './vocabulary.js';
import { toolCalls } from './witness.js';

export const claudeProbe: Probe = {
  sources: claudeSources,
  strays: strayFiles,
  referrers,
  timeoutUnitMs: 1000,
  projectVariable: 'CLAUDE_PROJECT_DIR',
  unsetVariable,
  handlerFlaws,
  findings: loadingFindings,
  toolCalls,
  sampleVariables,
  sampleTranscript,
  sample: samplePayload,
};
