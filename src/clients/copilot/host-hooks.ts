// A hook that `init` takes from Claude Code's settings has run under Copilot too. Naming Copilot must cost it nothing.

import { asEvent, isToolEvent } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { isObject, toList } from '../../support/json.js';
import { copilotAsGuest } from './guest.js';
import { DENYING_EVENTS } from './output.js';
import { takesOwnNames } from './tool-patterns.js';

export function adoptHostHook(spec: HookSpec): HookSpec {
  const events = toList(spec.on).map(asEvent);
  if (!spec.run) return spec;
  // In Claude Code's terms, Copilot would not run it for some calls, or at all.
  if (isObject(spec.standalone) || (events.some(isToolEvent) && takesOwnNames(spec.match)))
    return { ...spec, dialect: copilotAsGuest.host };
  const isGuard = events.some((event) => DENYING_EVENTS.includes(event));
  return isGuard && !spec.onFailure ? { ...spec, onFailure: 'native' } : spec;
}
