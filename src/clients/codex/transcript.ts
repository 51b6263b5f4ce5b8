import { sleep } from '../../support/deadline.js';
import { isFile, readTail } from '../../support/files.js';
import { type Json, tryParseJson, valueAt } from '../../support/json.js';

const TAIL_BYTES = [64 * 1024, 4 * 1024 * 1024];
const ATTEMPTS = 15;
const PAUSE_MS = 20;

const TEXT = String.raw`("[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|\`[^\`]*\`)`;
/** A text that an `exec` script gives as a literal, with what it is for. */
const LITERAL = new RegExp(String.raw`\b(cmd|workdir|apply_patch)(?:["']?\s*:|\()\s*${TEXT}`, 'g');

/** The commands, folders and patches that an `exec` script gives as literals. */
export function literalsIn(script: string): { key: string; text: string }[] {
  return [...script.matchAll(LITERAL)].map(([, key = '', literal = '']) => ({
    key,
    text: String((literal.startsWith('"') && tryParseJson(literal)) || literal.slice(1, -1)),
  }));
}

/** The folder that a script gives a command, unless it runs that in several. */
function scriptedFolder(script: string, command: Json | undefined): string | undefined {
  const calls = script.split('exec_command(').map(literalsIn);
  const own = calls.filter((call) => call.some(({ key, text }) => key === 'cmd' && text === command));
  const [folder, ...others] = new Set(own.map((call) => call.find(({ key }) => key === 'workdir')?.text));
  return others.length === 0 && !folder?.includes('${') ? folder : undefined;
}

/** A shell call's `workdir`, which Codex leaves out of the hook's payload. The transcript has the call or its script. */
export function workdirOf(transcript: string | undefined, callId: string | undefined, command: Json | undefined) {
  if (!transcript || !callId || !isFile(transcript)) return undefined;
  for (const bytes of TAIL_BYTES) {
    const lines = readTail(transcript, bytes).split('\n').reverse();
    const line =
      lines.find((each) => each.includes(callId) && each.includes('"function_call"')) ??
      lines.find((each) => each.includes('"name":"exec"'));
    const field = (key: string) => valueAt(tryParseJson(line ?? ''), ['payload', key]);
    if (field('name') === 'exec') return scriptedFolder(String(field('input')), command);
    const workdir = valueAt(tryParseJson(String(field('arguments'))), ['workdir']);
    if (field('name')) return typeof workdir === 'string' ? workdir : undefined;
  }
  return undefined;
}

function findExitCode(tail: string, callId: string): number | undefined {
  for (const line of tail
    .split('\n')
    .filter((candidate) => candidate.includes(callId))
    .reverse()) {
    const item = (key: string) => valueAt(tryParseJson(line), ['payload', 'item', key]);
    const code = item('id') === callId ? item('exit_code') : undefined;
    if (typeof code === 'number') return code;
  }
  return undefined;
}

/**
 * A shell call's exit code. Codex leaves it out of the hook's payload, but writes it to the transcript
 * at about the same moment. Undefined when it cannot be found there, as under `--ephemeral`.
 */
export async function exitCodeOf(
  transcript: string | undefined,
  callId: string | undefined,
): Promise<number | undefined> {
  if (!transcript || !callId) return undefined;
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const code = findExitCode(readTail(transcript, TAIL_BYTES[Math.min(attempt, 1)] ?? 0), callId);
      if (code !== undefined) return code;
      await sleep(PAUSE_MS);
    }
  } catch {
    // An unreadable transcript leaves the outcome unknown.
  }
  return undefined;
}
