// The part of a version 2 `run` script that asks the resident dispatcher. model/resident.ts describes the exchange.

import { RUNTIMES } from '../clients/runtimes.js';
import type { ClientId } from '../model/clients.js';
import { JOURNAL_VARIABLE, RESIDENT_VARIABLE, SILENCE_SECONDS, SLOTS } from '../model/resident.js';

export const RESIDENT_FUNCTIONS = `
# Ends a resident that adds no line to the slot's file, as when it is stopped or stuck.
# The call then reads the end of its FIFO, and goes cold.
watch_resident() {
  PATH=$PATH:/usr/bin:/bin
  trap 'case $! in [1-9]*) kill -9 $! ;; esac; wait; exit' TERM
  read -r _line
  while :; do
    sleep ${SILENCE_SECONDS} &
    wait $!
    kill -0 $$ || exit
    read -r _line || { kill -9 "$_resident"; exit; }
    while read -r _line; do :; done
  done
}

# Takes one of the resident's slots. Of several calls, only one can create its file.
claim_slot() {
  read -r _resident <"$${RESIDENT_VARIABLE}/pid" || return
  set -C
  for _slot in ${SLOTS.join(' ')} ''; do
    [ -n "$_slot" ] && echo $$ >"$${RESIDENT_VARIABLE}/$_resident/$_slot.call" && break
  done
  set +C
  [ -n "$_slot" ] && _slot=$${RESIDENT_VARIABLE}/$_resident/$_slot && $_open 6<"$_slot.call"
}

# Exits if the resident answers. Opening a FIFO both ways first means that a dead resident gives an error, not a wait.
ask_resident() {
  keep_payload
  watch_resident <"$_slot.call" >/dev/null &
  _watchdog=$! _answer=
  trap '' PIPE
  $_open 3<>"$_slot.in" 4>"$_slot.in" 3<>"$_slot.out" 5<"$_slot.out" 3>&- &&
    { printf '%s\\0' $$ "$PWD" "$_here" "$1" "$2" && /usr/bin/env -0 && printf '\\0%s\\0' "$_payload"; } >&4 &&
    IFS= read -r _answer <&5 || _answer=
  trap - PIPE
  kill $_watchdog
  wait $_watchdog
  case $_answer in
    "$$ "*) printf %s "\${_answer#"$$ "}"; exit $_fine ;;
  esac
  export ${JOURNAL_VARIABLE}=6
}`;

/** A session start has the settings to check, and a standalone hook its own exit code, so those are never asked. */
export function askResident(clients: readonly ClientId[]): string[] {
  return [
    '  case $1 in',
    ...clients.map((id) => `    ${id}) _client=\${${RUNTIMES[id].pidVariable}-} ;;`),
    '    *) _client= ;;',
    '  esac',
    `  unset ${RESIDENT_VARIABLE} ${JOURNAL_VARIABLE}`,
    '  case $_client in',
    "    '' | *[!0-9]*) ;;",
    `    *) export ${RESIDENT_VARIABLE}="$_state/resident/$_client-$_scope"`,
    `      case "\${2-} \${3-}" in`,
    "        'SessionStart '*) ;;",
    `        *' ' | *' --guarded') { claim_slot && ask_resident "$@"; } 2>/dev/null ;;`,
    '      esac ;;',
    '  esac',
  ];
}
