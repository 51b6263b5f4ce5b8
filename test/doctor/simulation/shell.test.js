// The simulation of shell code, compared with what bash, grep, sed and jq really print.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { describe, expect, test } from 'vitest';
import { generalCode } from '../../../src/doctor/analysis/scripts/general.ts';
import { Disk } from '../../../src/doctor/disk.ts';
import { Sources } from '../../../src/doctor/simulation/interpreters.ts';
import { outcomesOf, runIn } from '../../../src/doctor/simulation/outcomes.ts';

const COMMANDS = ['git push -f origin main', 'git commit -m "a b" && rm -r /x', "cd a\n  psql -c 'DROP\\n' | tee", ''];
const payloadOf = (command) =>
  JSON.stringify({ tool_name: 'Bash', tool_input: { command, edits: [{ a: 1 }, { a: 'b' }] } });

function simulated(script, payload) {
  const inline = { ...generalCode('', script), file: undefined, language: 'shell' };
  const hookCode = { inline, hook: { client: 'codex' }, command: { variables: new Map() } };
  const setting = { hookCode, project: tmpdir(), sources: new Sources(new Disk(), []) };
  return [...outcomesOf((fixed) => runIn(setting, payload, fixed), new Map())].map(
    (each) => each && [each.output.code, each.output.stdout],
  );
}

const START = 'in=$(cat); c=$(echo "$in" | jq -r ".tool_input.command // empty")\n';
const SCRIPTS = String.raw`
echo $c; echo "@{c%% *}|@{c##* }|@{c#* }|@{c% *}|@{#c}|@{c:2:5}|@{c: -3}|@{c^^}|@{c:-no ne}|@{c:+x}"
echo "@{c//\"/\\\"}" "@{c/ /_}" "@{c//[a-c]/}" "@{c//$'\n'/;}" "@{c/#git/x}"
a=($c); a+=("x y"); echo @{#a[@]} "@{a[-1]}" "@{a[*]}"; for w in "@{a[@]:1}"; do printf '<%s>' "$w"; done
declare -A m=([a]=1 ["b c"]=2); m[d]=3; k="b c"; echo "@{m[$k]}" @{#m[@]} "@{m[z]:-none}"
f() { local c=1 d; d=$2; echo "$c$d$#"; return 3; }; f a b; echo $? "$c" "$d"
case "$c" in *push\ -f*|*"rm -r"*) exit 2;; [a-c]?\ *) echo cd;; "") echo none;; esac
[[ $c =~ ^git[[:space:]]+(p|push|commit)(.*)$ ]] && echo "@{BASH_REMATCH[1]}"; [[ $c =~ "a.b" ]]
p='\bmain\b|DROP'; [[ $c =~ $p && ! $c == *zz* ]] || [[ $c == "git"*'/x' ]]
[ -n "$c" -a "$c" != x ] && echo a; [ ! -z "$c" ] || echo b; test 3 -gt 12
set -e; echo "$c" | grep -q push && echo a; ! true; echo "$c" | grep -q git; echo end
set -eo pipefail; x=$(echo "$c" | grep push | head -1); echo "$x"
set -u; echo "@{no:-}"; f() { echo "$1"; }; [ -z "$c" ] || f a; echo ok
trap 'echo bye' EXIT; trap 'exit 0' ERR; [ -n "$c" ]; exit 2
n=0; echo "$c" | while read -r a b; do n=1; echo "$b/$a"; done; echo $n
while IFS= read -r l; do [ -z "$l" ] && continue; echo "[$l]"; break; done < <(echo "$c" | tr '&|' '\n')
IFS='&|' read -ra p <<< "$c"; for s in "@{p[@]}"; do echo "[$s]"; done
for ((i=0; i<@{#c}; i+=7)); do printf %s "@{c:i:1}"; done; ((i > 30)) && echo $((i * 2 % 5))
echo "$in" | grep -o '"command":"[^"]*"' | cut -d'"' -f4
echo "$in" | sed -n 's/.*"command" *: *"\([^"]*\)".*/\1/p'
echo "$in" | grep -oP '"command"\s*:\s*"\K[^"]+'
echo "$c" | grep -c 'push\|rm'; echo "$c" | grep -nE 'a\|b|[^\n]+x$'; echo "$c" | grep -iwF -e drop -e MAIN
echo "$c" | grep -oE 'git|git (push|commit)|\<r\w'; echo "$c" | grep 'a+\|(x)'; echo "$c" | grep -vx '.\{0,4\}'
echo "$c" | grep -E '[\s]-f|\d|push\s+-f'
echo "$c" | sed -E "s/'[^']*'//g; s/\"[^\"]*\"/Q/g; s/(&&|\|)/\n/g" | sed -e 's/^[[:space:]]*//' -e '/^$/d' -e 's|/|[&]|'
seq=$(printf 'a <<EOF\nb\nc\nEOF\nd\n'); echo "$seq" | sed -n '/<<.*EOF/,/EOF/{//!p;}'; echo "$seq" | sed '1d;$d' | sed 2q
printf '%s\n' a b c d e | sed -n '2,3p; 4,1p; /d/!{ /b/{s/b/x/p} }' | awk '{print toupper($0)}' | grep --invert-match C
printf %s "$c" | sed ':a;N;$!ba;s/\n/\\n/g' | tr '[:lower:]' '[:upper:]' | tr -s ' ' | tr -d '"' | head -c 20
echo "$c" | awk '{print $2}' | tail -n 1; echo "$c" | wc -l; basename /a/b.c .c; dirname a/b/; echo "$c" | cut -c1-3
jq -r '.tool_input | .x // .command, (.edits[]?.a | tostring), .edits[0].a + 1, .["no"].b' <<< "$in"
jq -n --arg r "$c" '{a: {b: "x \($r)", $r}, "c": [1, null], d: ($r | length > 3 and true)}'
echo "$in" | jq -e 'select(.tool_input.command | test("^git")) | if .a then 1 elif .tool_name == "Bash" then 2 else 3 end'
eval "$(echo "$in" | jq -r '@sh "t=\(.tool_name) d=\(.tool_input.command)"')"; echo "$t$d"; printf %s "$c" | jq -Rs .
echo "$in" | jq -r '[.tool_name, .tool_input.command] | @tsv'; echo "$in" | jq .tool_name.a 2>/dev/null
exec 2>&1; { echo a >&2; echo b >/dev/null; } | cat; (exit 3) || echo $?; X=1 bash -c 'echo $X$c$1' a b; echo -e 'a\tb'
`
  .trim()
  .replaceAll('@{', '${')
  .split('\n');
const DOCUMENT = 'cat <<E\n"$c" \\$a \\" $(echo x)\nE\ncat <<-\'E\'\n\t$c\n\tE';

describe.runIf(process.platform === 'linux' && !spawnSync('jq', ['--version']).error)('the real programs agree', () => {
  test.each([...SCRIPTS, DOCUMENT])('%s', (script) => {
    for (const input of COMMANDS.map(payloadOf)) {
      const real = spawnSync('bash', ['--norc', '-c', START + script], {
        input,
        encoding: 'utf8',
        env: { PATH: process.env.PATH },
      });
      expect(simulated(START + script, input)).toEqual([[real.status, real.stdout]]);
    }
  });
});

test('an unknown program is guessed both ways, and only where its status counts', () => {
  const script = 'set -e; make >/dev/null; if [ "$(git branch --show-current)" = main ]; then exit 2; fi';
  expect(simulated(START + script, payloadOf('ls'))).toEqual([
    [2, ''],
    [0, ''],
  ]);
});

test.each(['perl -ne print', 'while :; do :; done', 'f() { f; }; f', 'jq "reduce .[] as $a (0; 1)"'])(
  'nothing is concluded from %s',
  (script) => expect(simulated(script, payloadOf('ls'))).toEqual([undefined]),
);
