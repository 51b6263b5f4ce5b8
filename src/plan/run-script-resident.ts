// The part of a version 2 `run` script that asks the resident dispatcher. model/resident.ts describes the exchange.

import { RUNTIMES } from '../clients/runtimes.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { JOURNAL_VARIABLE, RESIDENT_VARIABLE, SILENCE_SECONDS, SLOTS } from '../model/resident.js';

export const RESIDENT_FUNCTIONS = `
# Ends a resident that adds no line to the slot's file, as when it is stopped or stuck.
# The call then reads the end of its FIFO, and goes cold.
watch_resident() {
  PATH=$PATH:/usr/bin:/bin
  trap 'case $! in [1-9]*) kill -9 $! ;; esac; wait; exit' TERM
  read -r line
  while :; do
    sleep ${SILENCE_SECONDS} &
    wait $!
    kill -0 $$ || exit
    read -r line || { kill -9 "$resident"; exit; }
    while read -r line; do :; done
  done
}

# Takes one of the resident's slots. Of several calls, only one can create its file.
claim_slot() {
  read -r resident <"$${RESIDENT_VARIABLE}/pid" || return
  set -C
  for slot in ${SLOTS.join(' ')} ''; do
    [ -n "$slot" ] && echo $$ >"$${RESIDENT_VARIABLE}/$resident/$slot.call" && break
  done
  set +C
  [ -n "$slot" ] && slot=$${RESIDENT_VARIABLE}/$resident/$slot && command exec 6<"$slot.call"
}

# Exits if the resident answers. Opening a FIFO both ways first means that a dead resident gives an error, not a wait.
ask_resident() {
  keep_payload
  watch_resident <"$slot.call" >/dev/null &
  watchdog=$! answer=
  trap '' PIPE
  command exec 3<>"$slot.in" 4>"$slot.in" 3<>"$slot.out" 5<"$slot.out" 3>&- &&
    { printf '%s\\0' $$ "$PWD" "$here" "$1" "$2" && /usr/bin/env -0 && printf '\\0%s\\0' "$payload"; } >&4 &&
    IFS= read -r answer <&5 || answer=
  trap - PIPE
  kill $watchdog
  wait $watchdog
  case $answer in
    "$$ "*) printf %s "\${answer#"$$ "}"; exit $fine ;;
  esac
  export ${JOURNAL_VARIABLE}=6
}`;

/** A session start has the settings to check, and a standalone hook its own exit code, so those are never asked. */
export function askResident(scope: Scope, clients: readonly ClientId[]): string[] {
  return [
    '  case $1 in',
    ...clients.map((id) => `    ${id}) client=\${${RUNTIMES[id].pidVariable}-} ;;`),
    '    *) client= ;;',
    '  esac',
    `  unset ${RESIDENT_VARIABLE} ${JOURNAL_VARIABLE}`,
    '  case $client in',
    "    '' | *[!0-9]*) ;;",
    `    *) export ${RESIDENT_VARIABLE}="$state/resident/$client-${scope.kind}"`,
    `      case "\${2-} \${3-}" in`,
    "        'SessionStart '*) ;;",
    `        *' ' | *' --guarded') { claim_slot && ask_resident "$@"; } 2>/dev/null ;;`,
    '      esac ;;',
    '  esac',
  ];
}
