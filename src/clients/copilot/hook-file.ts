import { flatHooks } from '../common/flat-hooks.js';

export const copilotHooks = flatHooks({ command: 'bash', timeout: 'timeoutSec' });
