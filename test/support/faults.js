// Runs the CLI with one of the faults of faults.cjs.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { HOOKCTL } from './sandbox.js';

export const PRELOAD = ['--require', join(import.meta.dirname, 'faults.cjs'), HOOKCTL];

export const withFault = (box, fault, ...args) =>
  box.exec(process.execPath, [...PRELOAD, ...args], { env: { FAULT: JSON.stringify(fault) } });

/** Runs a command to its end, and gives the numbers of its steps of writing. */
export function writingSteps(box, ...args) {
  const [, total] = /steps: (\d+)/.exec(withFault(box, { kind: 'count' }, ...args).stderr);
  return Array.from({ length: Number(total) }, (_, index) => index + 1);
}

/** Returns a function that puts the project and the home back as they are now. */
export function checkpoint(box) {
  const copy = (from, to) => cpSync(from, to, { recursive: true, preserveTimestamps: true });
  const folders = [box.root, box.home];
  for (const folder of folders) copy(folder, `${folder}.saved`);
  return () => {
    for (const folder of folders) {
      rmSync(folder, { recursive: true });
      copy(`${folder}.saved`, folder);
    }
  };
}
