import { Option } from '@commander-js/extra-typings';
import type { OptionsOf } from '../../define.js';
import { defineCommand, loadOnUse } from '../../define.js';

export const doctorCommand = defineCommand('doctor', 'Find hooks that are dead or broken, with or without a baseline', [
  'hookctl doctor',
  'hookctl doctor --fix',
  'hookctl doctor ~/code/*/',
  'hookctl doctor --ci --sarif > hooks.sarif',
])
  .argument('[dir...]', 'the repositories to check, instead of this one')
  .addOption(new Option('--ci', 'judge the repository alone, and nothing of this machine').conflicts('user'))
  .option('--json', 'print the findings as JSON')
  .addOption(new Option('--sarif', 'print the findings as SARIF 2.1.0').conflicts('json'))
  .option('--strict', 'exit 1 on warnings too')
  .option('--fix', 'make the safe repairs, after a backup');

export type DoctorOptions = OptionsOf<typeof doctorCommand>;

loadOnUse(doctorCommand, async () => (await import('./action.js')).runDoctor);
