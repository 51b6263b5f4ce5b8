import type { ClientId } from '../model/plan.js';
import { claudeMemoryFolder } from './claude/memory.js';

const FOLDERS: Partial<Record<ClientId, (project: string) => string>> = { claude: claudeMemoryFolder };

/** Where a client keeps the notes that it writes for itself about a project, if it has such a folder. */
export function memoryFolder(client: ClientId, project: string): string | undefined {
  return FOLDERS[client]?.(project);
}
