import { samplePayload } from '../canonical/samples.js';
import type { ClientDiagnostics } from '../types/diagnostics.js';
import { handlerFlaws } from './handler-flaws.js';
import { loadingFindings } from './loading.js';
import { sampleTranscript, sampleVariables } from './samples.js';
import { claudeSources, misplacedFiles, referrers } from './sources.js';
import { toolCalls } from './transcripts.js';
import { unsetVariable } from './variables.js';

export const claudeDiagnostics: ClientDiagnostics = {
  sources: claudeSources,
  misplacedFiles,
  referrers,
  timeoutUnitMs: 1000,

  unsetVariable,
  handlerFlaws,
  findings: loadingFindings,
  toolCalls,
  sampleVariables,
  sampleTranscript,
  sample: samplePayload,
};
