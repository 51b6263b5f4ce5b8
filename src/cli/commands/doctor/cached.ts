import { existsSync } from 'node:fs';
import { BundleLoader, cacheHome } from '../../../store/code-cache.js';
import type { DoctorOptions } from './command.js';

/** Runs doctor from a bundle of its own, through the code cache: parsing its libraries takes longer than its work. */
export async function runCachedDoctor(folders: string[], options: DoctorOptions): Promise<number> {
  const bundles = new BundleLoader('doctor');
  const { runDoctor } = bundles.load('./doctor.cjs') as typeof import('./action.js');
  const code = await runDoctor(folders, options);
  // On a machine where hookctl has never run a hook, doctor leaves nothing behind.
  if (existsSync(cacheHome())) bundles.saveCaches();
  return code;
}
