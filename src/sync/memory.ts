import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import type { DesiredFile } from '../plan/desired.js';
import { readRecord, writeRecord } from '../support/files.js';

export interface FileMemory {
  /** What was last applied. Against it, an edit of the file and a change of the baseline look different. */
  applied: DesiredFile;
  /** The file's last text that the client could load. */
  lastGood?: string;
  /** When it was restored during sessions, lately. */
  restoredAt?: number[];
  /** After an undo, or a fight with another writer, it is left alone until the next start or apply. */
  released?: true;
}

export interface Memory {
  format: 1;
  files: Record<string, FileMemory>;
}

export const memoryPath = (scope: Scope) => join(scope.state, 'files.json');

export function readMemory(scope: Scope): Memory {
  return readRecord<Memory>(memoryPath(scope), 1) ?? { format: 1, files: {} };
}

export function saveMemory(scope: Scope, memory: Memory): void {
  writeRecord(memoryPath(scope), memory);
}
