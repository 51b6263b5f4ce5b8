import { join } from 'node:path';
import { EVERY_TOOL } from '../clients/shared/tool-pattern.js';
import { readText } from '../formats/read.js';
import type { Scope } from '../model/plan.js';

/** Where the `run` script of either version has the pattern of the tools that it denies without a plan. */
const GUARDED = /(?:\bguarded=|grep -Eq -e )('[^']+'|[^\s'";]+)/g;

function namesIn(pattern: string): string[] {
  const parts = pattern.replace(/\^\(([\w|:-]+)\)\$/g, '$1').split('|');
  return parts.map((part) => part.replace(/^[(^]+|[)$]+$/g, ''));
}

/** A sentence on the tools that stay denied while a baseline has no plan, with a space before it. Empty for none. */
export function deniedMeanwhile(scope: Scope): string {
  const patterns = [...(readText(join(scope.folder, 'run')) ?? '').matchAll(GUARDED)];
  const names = [...new Set(patterns.flatMap(([, pattern = '']) => namesIn(pattern.replaceAll("'", ''))))];
  if (names.length === 0) return '';
  const tools = names.includes(EVERY_TOOL) ? 'every tool is' : `these tools are`;
  const list = names.includes(EVERY_TOOL) ? '' : `: ${names.join(', ')}`;
  return ` Until then, because a gate or another fail-closed hook guards them, ${tools} denied${list}.`;
}
