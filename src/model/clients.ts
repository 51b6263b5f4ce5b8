/** clients/index.ts and clients/runtimes.ts must have an entry for each. */
export const CLIENT_IDS = ['claude', 'codex', 'gemini', 'copilot', 'cursor'] as const;

export type ClientId = (typeof CLIENT_IDS)[number];
