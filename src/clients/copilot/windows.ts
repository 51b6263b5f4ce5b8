import type { WindowsRules } from '../types/windows.js';
import { TITLE } from './reply.js';

export const copilotOnWindows: WindowsRules = {
  // Of an entry with `bash` and `command`, hook-file.ts keeps the latter as `bash`.
  ownCommand: ({ powershell, bash }) => powershell ?? bash,
  skips({ command, powershell, bash }, commandKey) {
    if (command === undefined && powershell !== undefined)
      return { on: 'others', why: `${TITLE} runs "powershell" nowhere else`, fix: 'Add a command under "bash".' };
    if (commandKey !== 'bash' || (powershell ?? bash) !== undefined) return undefined;
    return {
      on: 'windows',
      why: `${TITLE} skips an entry that has only "bash"`,
      fix: 'Add a command under "powershell".',
    };
  },
  losesExitCode: true,
  fix: 'Give the hook a "powershell" command that ends with "; exit $LASTEXITCODE".',
};
