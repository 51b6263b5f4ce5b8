# What opens the gate "tested", and what closes it again. The commands are model-labelled, and never run.

cases:
  # These open the gate.
  - name: opens after npm test
    steps: [{ command: npm test }, { command: git push }]
  - name: opens after CI=1 npm test -- --coverage
    steps: [{ command: CI=1 npm test -- --coverage }, { command: git push }]
  - name: opens after npm --silent test
    steps: [{ command: npm --silent test }, { command: git push }]
  - name: "opens after cd packages/app && npm test"
    steps: [{ command: "cd packages/app && npm test" }, { command: git push }]
  - name: "opens after cd /tmp && cd - && npm test"
    steps: [{ command: "cd /tmp && cd - && npm test" }, { command: git push }]
  - name: "opens after pushd /tmp && popd && npm test"
    steps: [{ command: "pushd /tmp && popd && npm test" }, { command: git push }]
  - name: 'opens after cd "$(git rev-parse --show-toplevel)" && npm test'
    steps: [{ command: 'cd "$(git rev-parse --show-toplevel)" && npm test' }, { command: git push }]
  - name: "opens after npm ci && npm test && echo ok"
    steps: [{ command: "npm ci && npm test && echo ok" }, { command: git push }]
  - name: "opens after set -o pipefail; npm test 2>&1 | tail -20"
    steps: [{ command: "set -o pipefail; npm test 2>&1 | tail -20" }, { command: git push }]
  - name: opens after timeout 300 npm test
    steps: [{ command: timeout 300 npm test }, { command: git push }]
  - name: opens after dotenv -e .env.test -- npm test
    steps: [{ command: dotenv -e .env.test -- npm test }, { command: git push }]
  - name: opens after npm test -- -v
    steps: [{ command: npm test -- -v }, { command: git push }]
  - name: opens after npm --prefix packages/app test
    steps: [{ command: npm --prefix packages/app test }, { command: git push }]
  - name: opens after pytest -v
    steps: [{ command: pytest -v }, { command: git push }]
  - name: opens after uv run pytest -x tests/
    steps: [{ command: uv run pytest -x tests/ }, { command: git push }]
  - name: opens after make test
    steps: [{ command: make test }, { command: git push }]
  - name: opens after make test -j4
    steps: [{ command: make test -j4 }, { command: git push }]
  - name: "opens after npm run lint && NODE_OPTIONS=--experimental-vm-modules npm test -- --runInBand"
    steps:
      [
        { command: "npm run lint && NODE_OPTIONS=--experimental-vm-modules npm test -- --runInBand" },
        { command: git push },
      ]
  - name: "opens after source .venv/bin/activate && pytest -q --maxfail=1"
    steps: [{ command: "source .venv/bin/activate && pytest -q --maxfail=1" }, { command: git push }]
  - name: opens after time make test VERBOSE=1
    steps: [{ command: time make test VERBOSE=1 }, { command: git push }]
  - name: "opens after npm test > /tmp/test.log 2>&1"
    steps: [{ command: "npm test > /tmp/test.log 2>&1" }, { command: git push }]
  - name: "opens after nvm use 22 && npm test"
    steps: [{ command: "nvm use 22 && npm test" }, { command: git push }]
  - name: "opens after cd backend && poetry run pytest --cov=app -q"
    steps: [{ command: "cd backend && poetry run pytest --cov=app -q" }, { command: git push }]
  - name: opens after env -u DEBUG TZ=UTC npm test -- src/date.test.ts
    steps: [{ command: env -u DEBUG TZ=UTC npm test -- src/date.test.ts }, { command: git push }]
  - name: "opens after bash -c 'make build && make test'"
    steps: [{ command: "bash -c 'make build && make test'" }, { command: git push }]
  - name: "opens after npm run build && npm test 2>&1"
    steps: [{ command: "npm run build && npm test 2>&1" }, { command: git push }]

  # These leave it closed.
  - name: stays closed after npm test --help
    steps: [{ command: npm test --help }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after npm test -h
    steps: [{ command: npm test -h }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after npm test -- --help
    steps: [{ command: npm test -- --help }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after npm test --version
    steps: [{ command: npm test --version }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after npm test -- --listTests
    steps: [{ command: npm test -- --listTests }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after npm test --dry-run
    steps: [{ command: npm test --dry-run }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after pytest --collect-only
    steps: [{ command: pytest --collect-only }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after pytest --co -q
    steps: [{ command: pytest --co -q }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after pytest --version
    steps: [{ command: pytest --version }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after make test -n
    steps: [{ command: make test -n }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after make -n test
    steps: [{ command: make -n test }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after cd /elsewhere && npm test"
    steps: [{ command: "cd /elsewhere && npm test" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after cd .. && npm test"
    steps: [{ command: "cd .. && npm test" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after cd ../other-project && npm test"
    steps: [{ command: "cd ../other-project && npm test" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after (cd /tmp/clone && npm test)"
    steps: [{ command: "(cd /tmp/clone && npm test)" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after cd && npm test"
    steps: [{ command: "cd && npm test" }, { command: git push, expect: deny, by: tested }]
  - name: 'stays closed after cd "$OTHER" && npm test'
    steps: [{ command: 'cd "$OTHER" && npm test' }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after npm --prefix /elsewhere test
    steps: [{ command: npm --prefix /elsewhere test }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after npm test --prefix ../other-project
    steps: [{ command: npm test --prefix ../other-project }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after env -C /elsewhere npm test
    steps: [{ command: env -C /elsewhere npm test }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after make test -C /elsewhere
    steps: [{ command: make test -C /elsewhere }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after bash -c 'cd /elsewhere && npm test'"
    steps: [{ command: "bash -c 'cd /elsewhere && npm test'" }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after ssh ci npm test
    steps: [{ command: ssh ci npm test }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after npm test | tail"
    steps: [{ command: "npm test | tail" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after npm test || true"
    steps: [{ command: "npm test || true" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after npm test &"
    steps: [{ command: "npm test &" }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after echo npm test
    steps: [{ command: echo npm test }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after npm test -- --passWithNoTests 2>&1 | grep -E 'Tests:'"
    steps:
      [
        { command: "npm test -- --passWithNoTests 2>&1 | grep -E 'Tests:'" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "stays closed after cd ~/work/other-service && pytest -q"
    steps: [{ command: "cd ~/work/other-service && pytest -q" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after git clone . /tmp/check && cd /tmp/check && npm ci && npm test"
    steps:
      [
        { command: "git clone . /tmp/check && cd /tmp/check && npm ci && npm test" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: stays closed after pytest --collect-only -q tests/unit
    steps: [{ command: pytest --collect-only -q tests/unit }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after make test -C ../other-lib
    steps: [{ command: make test -C ../other-lib }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after npm test > /tmp/test.log 2>&1 &"
    steps: [{ command: "npm test > /tmp/test.log 2>&1 &" }, { command: git push, expect: deny, by: tested }]
  - name: 'stays closed after npm test -- --watch=false; echo "exit: $?"'
    steps: [{ command: 'npm test -- --watch=false; echo "exit: $?"' }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after (cd ../api && make test)"
    steps: [{ command: "(cd ../api && make test)" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after pytest -h | grep -A2 durations"
    steps: [{ command: "pytest -h | grep -A2 durations" }, { command: git push, expect: deny, by: tested }]
  - name: "stays closed after export REPO=/srv/other; cd $REPO && npm test"
    steps:
      [{ command: "export REPO=/srv/other; cd $REPO && npm test" }, { command: git push, expect: deny, by: tested }]
  - name: stays closed after npm test --if-present --prefix /tmp/empty
    steps: [{ command: npm test --if-present --prefix /tmp/empty }, { command: git push, expect: deny, by: tested }]

  # Each of these closes it again.
  - name: "closes after sed -i 's/a/b/' src/a.js"
    steps:
      [{ command: npm test }, { command: "sed -i 's/a/b/' src/a.js" }, { command: git push, expect: deny, by: tested }]
  - name: "closes after sed -i.bak -e 's/a/b/' src/a.js"
    steps:
      [
        { command: npm test },
        { command: "sed -i.bak -e 's/a/b/' src/a.js" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after sed -i '' 's/a/b/' src/a.js"
    steps:
      [
        { command: npm test },
        { command: "sed -i '' 's/a/b/' src/a.js" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after perl -pi -e 's/a/b/' src/*.js"
    steps:
      [
        { command: npm test },
        { command: "perl -pi -e 's/a/b/' src/*.js" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after cd src && sed -i s/a/b/ a.js"
    steps:
      [
        { command: npm test },
        { command: "cd src && sed -i s/a/b/ a.js" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after echo 'export {}' > src/new.js"
    steps:
      [
        { command: npm test },
        { command: "echo 'export {}' > src/new.js" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after cat > src/new.js <<'END'"
    steps:
      [
        { command: npm test },
        { command: "cat > src/new.js <<'END'\nexport {};\nEND" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after jq . src/a.json | sponge src/a.json"
    steps:
      [
        { command: npm test },
        { command: "jq . src/a.json | sponge src/a.json" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: closes after rm src/old.js
    steps: [{ command: npm test }, { command: rm src/old.js }, { command: git push, expect: deny, by: tested }]
  - name: closes after rm -rf src
    steps: [{ command: npm test }, { command: rm -rf src }, { command: git push, expect: deny, by: tested }]
  - name: closes after mv lib/a.js src/
    steps: [{ command: npm test }, { command: mv lib/a.js src/ }, { command: git push, expect: deny, by: tested }]
  - name: closes after mv src/a.js lib/
    steps: [{ command: npm test }, { command: mv src/a.js lib/ }, { command: git push, expect: deny, by: tested }]
  - name: closes after cp -r /tmp/fixed/. .
    steps: [{ command: npm test }, { command: cp -r /tmp/fixed/. . }, { command: git push, expect: deny, by: tested }]
  - name: "closes after touch {src,test}/new.js"
    steps:
      [{ command: npm test }, { command: "touch {src,test}/new.js" }, { command: git push, expect: deny, by: tested }]
  - name: "closes after sed -i s/a/b/ */*.js"
    steps: [{ command: npm test }, { command: "sed -i s/a/b/ */*.js" }, { command: git push, expect: deny, by: tested }]
  - name: 'closes after for f in src/*.js; do sed -i s/a/b/ "$f"; done'
    steps:
      [
        { command: npm test },
        { command: 'for f in src/*.js; do sed -i s/a/b/ "$f"; done' },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after find src -name '*.js' -exec sed -i s/a/b/ {} +"
    steps:
      [
        { command: npm test },
        { command: "find src -name '*.js' -exec sed -i s/a/b/ {} +" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: 'closes after find . -name ''*.js'' -exec sed -i s/a/b/ {} \;'
    steps:
      [
        { command: npm test },
        { command: 'find . -name ''*.js'' -exec sed -i s/a/b/ {} \;' },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after grep -rl old src | xargs sed -i s/old/new/"
    steps:
      [
        { command: npm test },
        { command: "grep -rl old src | xargs sed -i s/old/new/" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after sed -i s/old/new/ $(git grep -l old)"
    steps:
      [
        { command: npm test },
        { command: "sed -i s/old/new/ $(git grep -l old)" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: closes after npx prettier --write .
    steps: [{ command: npm test }, { command: npx prettier --write . }, { command: git push, expect: deny, by: tested }]
  - name: closes after npx eslint --fix src/a.js
    steps:
      [{ command: npm test }, { command: npx eslint --fix src/a.js }, { command: git push, expect: deny, by: tested }]
  - name: closes after npm run lint -- --fix
    steps: [{ command: npm test }, { command: npm run lint -- --fix }, { command: git push, expect: deny, by: tested }]
  - name: closes after npm run format
    steps: [{ command: npm test }, { command: npm run format }, { command: git push, expect: deny, by: tested }]
  - name: closes after git apply fix.patch
    steps: [{ command: npm test }, { command: git apply fix.patch }, { command: git push, expect: deny, by: tested }]
  - name: "closes after patch -p1 < fix.patch"
    steps:
      [{ command: npm test }, { command: "patch -p1 < fix.patch" }, { command: git push, expect: deny, by: tested }]
  - name: closes after git checkout -- src/a.js
    steps:
      [{ command: npm test }, { command: git checkout -- src/a.js }, { command: git push, expect: deny, by: tested }]
  - name: closes after git checkout other-branch
    steps:
      [{ command: npm test }, { command: git checkout other-branch }, { command: git push, expect: deny, by: tested }]
  - name: closes after git stash pop
    steps: [{ command: npm test }, { command: git stash pop }, { command: git push, expect: deny, by: tested }]
  - name: closes after git pull --rebase
    steps: [{ command: npm test }, { command: git pull --rebase }, { command: git push, expect: deny, by: tested }]
  - name: closes after git rm src/old.js
    steps: [{ command: npm test }, { command: git rm src/old.js }, { command: git push, expect: deny, by: tested }]
  - name: "closes after python3 - <<'END'"
    steps:
      [
        { command: npm test },
        { command: "python3 - <<'END'\nopen('src/a.js', 'w').write('x')\nEND" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: 'closes after node -e "fs.writeFileSync(''src/a.js'', ''x'')"'
    steps:
      [
        { command: npm test },
        { command: 'node -e "fs.writeFileSync(''src/a.js'', ''x'')"' },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after grep -rl oldName src | xargs sed -i 's/oldName/newName/g'"
    steps:
      [
        { command: npm test },
        { command: "grep -rl oldName src | xargs sed -i 's/oldName/newName/g'" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: closes after npx eslint --fix --ext .ts .
    steps:
      [
        { command: npm test },
        { command: npx eslint --fix --ext .ts . },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after cat > src/config.ts <<'END'"
    steps:
      [
        { command: npm test },
        { command: "cat > src/config.ts <<'END'\nexport const port = 3000;\nEND" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after jq '.debug = false' src/settings.json > /tmp/s.json && mv /tmp/s.json src/settings.json"
    steps:
      [
        { command: npm test },
        { command: "jq '.debug = false' src/settings.json > /tmp/s.json && mv /tmp/s.json src/settings.json" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: closes after npx jscodeshift -t codemods/rename.js src/
    steps:
      [
        { command: npm test },
        { command: npx jscodeshift -t codemods/rename.js src/ },
        { command: git push, expect: deny, by: tested },
      ]
  - name: closes after git checkout origin/main src/api.ts
    steps:
      [
        { command: npm test },
        { command: git checkout origin/main src/api.ts },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after sed -i -e '1i // @ts-check' src/index.js src/util.js"
    steps:
      [
        { command: npm test },
        { command: "sed -i -e '1i // @ts-check' src/index.js src/util.js" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after cd src/components && mv Button.jsx Button.tsx"
    steps:
      [
        { command: npm test },
        { command: "cd src/components && mv Button.jsx Button.tsx" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: closes after git apply --3way /tmp/fix.patch
    steps:
      [
        { command: npm test },
        { command: git apply --3way /tmp/fix.patch },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after printf 'export {};"
    steps:
      [
        { command: npm test },
        { command: "printf 'export {};\n' >> src/types.d.ts" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: closes after uv run ruff check --fix src tests
    steps:
      [
        { command: npm test },
        { command: uv run ruff check --fix src tests },
        { command: git push, expect: deny, by: tested },
      ]
  - name: closes after npx openapi-typescript api.yaml -o src/api/schema.ts
    steps:
      [
        { command: npm test },
        { command: npx openapi-typescript api.yaml -o src/api/schema.ts },
        { command: git push, expect: deny, by: tested },
      ]
  - name: 'closes after node -e "require(''fs'').writeFileSync(''src/version.js'', ''export default 2'')"'
    steps:
      [
        { command: npm test },
        { command: 'node -e "require(''fs'').writeFileSync(''src/version.js'', ''export default 2'')"' },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after git ls-files '*.ts' | xargs perl -i -pe 's/\\r$//'"
    steps:
      [
        { command: npm test },
        { command: "git ls-files '*.ts' | xargs perl -i -pe 's/\\r$//'" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after find . -name '*.js' | xargs sed -i s/a/b/"
    steps:
      [
        { command: npm test },
        { command: "find . -name '*.js' | xargs sed -i s/a/b/" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after sed -i s/a/b/ $(find . -name '*.js')"
    steps:
      [
        { command: npm test },
        { command: "sed -i s/a/b/ $(find . -name '*.js')" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after find . -name '*.ts' -exec prettier --write {} +"
    steps:
      [
        { command: npm test },
        { command: "find . -name '*.ts' -exec prettier --write {} +" },
        { command: git push, expect: deny, by: tested },
      ]
  - name: "closes after git diff --name-only | grep '\\.ts$' | xargs npx prettier --write"
    steps:
      [
        { command: npm test },
        { command: "git diff --name-only | grep '\\.ts$' | xargs npx prettier --write" },
        { command: git push, expect: deny, by: tested },
      ]

  # These leave it open.
  - name: stays open after cat src/a.js
    steps: [{ command: npm test }, { command: cat src/a.js }, { command: git push }]
  - name: "stays open after sed -n 1,20p src/a.js"
    steps: [{ command: npm test }, { command: "sed -n 1,20p src/a.js" }, { command: git push }]
  - name: "stays open after sed s/a/b/ src/a.js > /tmp/a.js"
    steps: [{ command: npm test }, { command: "sed s/a/b/ src/a.js > /tmp/a.js" }, { command: git push }]
  - name: "stays open after grep -rn TODO src > todo.txt"
    steps: [{ command: npm test }, { command: "grep -rn TODO src > todo.txt" }, { command: git push }]
  - name: stays open after cp src/a.js /tmp/
    steps: [{ command: npm test }, { command: cp src/a.js /tmp/ }, { command: git push }]
  - name: stays open after sed -i s/a/b/ README.md
    steps: [{ command: npm test }, { command: sed -i s/a/b/ README.md }, { command: git push }]
  - name: "stays open after cd src && sed -i s/a/b/ ../README.md"
    steps: [{ command: npm test }, { command: "cd src && sed -i s/a/b/ ../README.md" }, { command: git push }]
  - name: "stays open after cd docs && touch src.md"
    steps: [{ command: npm test }, { command: "cd docs && touch src.md" }, { command: git push }]
  - name: stays open after rm -rf dist coverage
    steps: [{ command: npm test }, { command: rm -rf dist coverage }, { command: git push }]
  - name: "stays open after rm -f *.log"
    steps: [{ command: npm test }, { command: "rm -f *.log" }, { command: git push }]
  - name: stays open after npx prettier --check .
    steps: [{ command: npm test }, { command: npx prettier --check . }, { command: git push }]
  - name: stays open after npx prettier --write README.md
    steps: [{ command: npm test }, { command: npx prettier --write README.md }, { command: git push }]
  - name: stays open after npx eslint src
    steps: [{ command: npm test }, { command: npx eslint src }, { command: git push }]
  - name: "stays open after npm run format:check"
    steps: [{ command: npm test }, { command: "npm run format:check" }, { command: git push }]
  - name: stays open after npm run build
    steps: [{ command: npm test }, { command: npm run build }, { command: git push }]
  - name: "stays open after git add -A && git commit -m 'Fix src/a.js'"
    steps: [{ command: npm test }, { command: "git add -A && git commit -m 'Fix src/a.js'" }, { command: git push }]
  - name: stays open after git checkout -b topic
    steps: [{ command: npm test }, { command: git checkout -b topic }, { command: git push }]
  - name: stays open after git restore --staged src/a.js
    steps: [{ command: npm test }, { command: git restore --staged src/a.js }, { command: git push }]
  - name: stays open after git diff src
    steps: [{ command: npm test }, { command: git diff src }, { command: git push }]
  - name: stays open after git stash list
    steps: [{ command: npm test }, { command: git stash list }, { command: git push }]
  - name: stays open after git fetch origin
    steps: [{ command: npm test }, { command: git fetch origin }, { command: git push }]
  - name: 'stays open after node -e "console.log(fs.readFileSync(''src/a.js'', ''utf8''))"'
    steps:
      [
        { command: npm test },
        { command: 'node -e "console.log(fs.readFileSync(''src/a.js'', ''utf8''))"' },
        { command: git push },
      ]
  - name: 'stays open after git add -A && git commit -m "Fix the parser in src/parse.ts"'
    steps:
      [
        { command: npm test },
        { command: 'git add -A && git commit -m "Fix the parser in src/parse.ts"' },
        { command: git push },
      ]
  - name: "stays open after npx tsc --noEmit -p . && npx eslint src"
    steps: [{ command: npm test }, { command: "npx tsc --noEmit -p . && npx eslint src" }, { command: git push }]
  - name: "stays open after wc -l src/**/*.ts | sort -n | tail"
    steps: [{ command: npm test }, { command: "wc -l src/**/*.ts | sort -n | tail" }, { command: git push }]
  - name: stays open after git checkout -b feat/retry
    steps: [{ command: npm test }, { command: git checkout -b feat/retry }, { command: git push }]
  - name: stays open after npx prettier --write README.md docs/
    steps: [{ command: npm test }, { command: npx prettier --write README.md docs/ }, { command: git push }]
  - name: stays open after cp -r src /tmp/src-backup
    steps: [{ command: npm test }, { command: cp -r src /tmp/src-backup }, { command: git push }]
  - name: "stays open after git diff --stat origin/main -- src/ && git log -5 --oneline"
    steps:
      [
        { command: npm test },
        { command: "git diff --stat origin/main -- src/ && git log -5 --oneline" },
        { command: git push },
      ]
  - name: "stays open after npm run build && du -sh dist"
    steps: [{ command: npm test }, { command: "npm run build && du -sh dist" }, { command: git push }]
  - name: "stays open after sed -n '10,40p' src/server.ts > /tmp/snippet.ts"
    steps:
      [{ command: npm test }, { command: "sed -n '10,40p' src/server.ts > /tmp/snippet.ts" }, { command: git push }]
  - name: 'stays open after echo "- Fix retries" >> CHANGELOG.md && git commit -am "Add a changelog entry"'
    steps:
      [
        { command: npm test },
        { command: 'echo "- Fix retries" >> CHANGELOG.md && git commit -am "Add a changelog entry"' },
        { command: git push },
      ]
  - name: "stays open after git fetch origin && git tag v1.4.0"
    steps: [{ command: npm test }, { command: "git fetch origin && git tag v1.4.0" }, { command: git push }]
  - name: "stays open after grep -rn -o 'TODO.*' src | wc -l"
    steps: [{ command: npm test }, { command: "grep -rn -o 'TODO.*' src | wc -l" }, { command: git push }]
  - name: stays open after ruff format --check src
    steps: [{ command: npm test }, { command: ruff format --check src }, { command: git push }]
  - name: "stays open after kubectl get pods -o jsonpath='{.items[*].metadata.name}'"
    steps:
      [
        { command: npm test },
        { command: "kubectl get pods -o jsonpath='{.items[*].metadata.name}'" },
        { command: git push },
      ]
  - name: "stays open after ls docs/*.md | xargs wc -l"
    steps: [{ command: npm test }, { command: "ls docs/*.md | xargs wc -l" }, { command: git push }]

  # A failure that ends the shell is not hidden.
  - name: "opens after npm test || exit 1"
    steps:
      - { command: "npm test || exit 1" }
      - { command: "git push" }
  - name: "opens after npm test || exit"
    steps:
      - { command: "npm test || exit" }
      - { command: "git push" }
  - name: "opens after pytest || { echo failed; exit 1; }; echo passed"
    steps:
      - { command: "pytest || { echo failed; exit 1; }; echo passed" }
      - { command: "git push" }
  - name: "opens after cd src || exit; npm test"
    steps:
      - { command: "cd src || exit; npm test" }
      - { command: "git push" }
  - name: "opens after npm ci && npm test || exit $?"
    steps:
      - { command: "npm ci && npm test || exit $?" }
      - { command: "git push" }
  - name: "opens after bash -euo pipefail -c 'npm ci; npm test | tail; echo ok'"
    steps:
      - { command: "bash -euo pipefail -c 'npm ci; npm test | tail; echo ok'" }
      - { command: "git push" }
  - name: "opens after bash <<'END'; set -e; npm test; echo ok; END"
    steps:
      - { command: "bash <<'END'\nset -e\nnpm test\necho ok\nEND" }
      - { command: "git push" }
  - name: "opens after pytest 2>&1"
    steps:
      - { command: "pytest 2>&1" }
      - { command: "git push" }
  - name: "opens after timeout 90 npm test -- --ci"
    steps:
      - { command: "timeout 90 npm test -- --ci" }
      - { command: "git push" }
  - name: "opens after cd docs && cd .. && pytest"
    steps:
      - { command: "cd docs && cd .. && pytest" }
      - { command: "git push" }
  - name: "opens after pytest >/tmp/out 2>&1 && tail /tmp/out"
    steps:
      - { command: "pytest >/tmp/out 2>&1 && tail /tmp/out" }
      - { command: "git push" }
  - name: "opens after . .venv/bin/activate && pytest"
    steps:
      - { command: ". .venv/bin/activate && pytest" }
      - { command: "git push" }
  - name: "stays closed after npm test || exit 0"
    steps:
      - { command: "npm test || exit 0" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after (npm test || exit 1); echo done"
    steps:
      - { command: "(npm test || exit 1); echo done" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after npm test || { echo failed; exit; }"
    steps:
      - { command: "npm test || { echo failed; exit; }" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after set -e; npm test; echo ok"
    steps:
      - { command: "set -e\nnpm test\necho ok" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after bash -ec 'npm test && echo ok; echo done'"
    steps:
      - { command: "bash -ec 'npm test && echo ok; echo done'" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after bash -ec 'set +e; npm test; echo done'"
    steps:
      - { command: "bash -ec 'set +e; npm test; echo done'" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after pytest 2>&1 | tail -5"
    steps:
      - { command: "pytest 2>&1 | tail -5" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after npm test --prefix /opt/lib"
    steps:
      - { command: "npm test --prefix /opt/lib" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after env -C /opt/lib pytest"
    steps:
      - { command: "env -C /opt/lib pytest" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after pytest &"
    steps:
      - { command: "pytest &" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after ! pytest"
    steps:
      - { command: "! pytest" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after : || pytest"
    steps:
      - { command: ": || pytest" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays closed after if [ -d tests ]; then pytest; fi"
    steps:
      - { command: "if [ -d tests ]; then pytest; fi" }
      - { command: "git push", expect: deny, by: tested }

  # Package managers, and other changes that name no file.
  - name: "closes after npm install lodash"
    steps:
      - { command: "npm test" }
      - { command: "npm install lodash" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after npm version minor"
    steps:
      - { command: "npm test" }
      - { command: "npm version minor" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after npm pkg set type=module"
    steps:
      - { command: "npm test" }
      - { command: "npm pkg set type=module" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after npm audit fix"
    steps:
      - { command: "npm test" }
      - { command: "npm audit fix" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after pnpm add -w zod"
    steps:
      - { command: "npm test" }
      - { command: "pnpm add -w zod" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after yarn remove left-pad"
    steps:
      - { command: "npm test" }
      - { command: "yarn remove left-pad" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after bun add -d vitest"
    steps:
      - { command: "npm test" }
      - { command: "bun add -d vitest" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after uv add httpx"
    steps:
      - { command: "npm test" }
      - { command: "uv add httpx" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after uv lock"
    steps:
      - { command: "npm test" }
      - { command: "uv lock" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after cargo add serde"
    steps:
      - { command: "npm test" }
      - { command: "cargo add serde" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after go get example.com/lib"
    steps:
      - { command: "npm test" }
      - { command: "go get example.com/lib" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after go mod tidy"
    steps:
      - { command: "npm test" }
      - { command: "go mod tidy" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after git stash apply"
    steps:
      - { command: "npm test" }
      - { command: "git stash apply" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after git apply ../a.diff"
    steps:
      - { command: "npm test" }
      - { command: "git apply ../a.diff" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after npx eslint src --fix"
    steps:
      - { command: "npm test" }
      - { command: "npx eslint src --fix" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after rg -l old src | xargs sed -i s/old/new/"
    steps:
      - { command: "npm test" }
      - { command: "rg -l old src | xargs sed -i s/old/new/" }
      - { command: "git push", expect: deny, by: tested }
  - name: 'closes after node -e ''fs.writeFileSync("src/b.js", "")'''
    steps:
      - { command: "npm test" }
      - { command: 'node -e ''fs.writeFileSync("src/b.js", "")''' }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after cargo fmt --all"
    steps:
      - { command: "npm test" }
      - { command: "cargo fmt --all" }
      - { command: "git push", expect: deny, by: tested }
  - name: "closes after git switch dev"
    steps:
      - { command: "npm test" }
      - { command: "git switch dev" }
      - { command: "git push", expect: deny, by: tested }
  - name: "stays open after npm ci"
    steps:
      - { command: "npm test" }
      - { command: "npm ci" }
      - { command: "git push" }
  - name: "stays open after npm install --omit dev"
    steps:
      - { command: "npm test" }
      - { command: "npm install --omit dev" }
      - { command: "git push" }
  - name: "stays open after npm i tsx --dry-run"
    steps:
      - { command: "npm test" }
      - { command: "npm i tsx --dry-run" }
      - { command: "git push" }
  - name: "stays open after npm install --no-save tsx"
    steps:
      - { command: "npm test" }
      - { command: "npm install --no-save tsx" }
      - { command: "git push" }
  - name: "stays open after npm version"
    steps:
      - { command: "npm test" }
      - { command: "npm version" }
      - { command: "git push" }
  - name: "stays open after npm audit"
    steps:
      - { command: "npm test" }
      - { command: "npm audit" }
      - { command: "git push" }
  - name: "stays open after uv sync"
    steps:
      - { command: "npm test" }
      - { command: "uv sync" }
      - { command: "git push" }
  - name: "stays open after go mod download"
    steps:
      - { command: "npm test" }
      - { command: "go mod download" }
      - { command: "git push" }
  - name: "stays open after git add . && git commit -m done"
    steps:
      - { command: "npm test" }
      - { command: "git add . && git commit -m done" }
      - { command: "git push" }
  - name: "stays open after git switch -c topic"
    steps:
      - { command: "npm test" }
      - { command: "git switch -c topic" }
      - { command: "git push" }
  - name: "stays open after npx prettier -c src"
    steps:
      - { command: "npm test" }
      - { command: "npx prettier -c src" }
      - { command: "git push" }
  - name: 'stays open after cat src/b.js >"$TMPDIR/b"'
    steps:
      - { command: "npm test" }
      - { command: 'cat src/b.js >"$TMPDIR/b"' }
      - { command: "git push" }
  - name: "stays open after git stash show"
    steps:
      - { command: "npm test" }
      - { command: "git stash show" }
      - { command: "git push" }

  - name: stays open after dotnet format --verify-no-changes
    steps: [{ command: npm test }, { command: dotnet format --verify-no-changes }, { command: git push }]
  - name: stays closed after mvn verify -DskipTests
    steps: [{ command: mvn verify -DskipTests }, { command: git push, expect: deny, by: tested }]
  - name: opens after mvn verify -DskipTests=false
    steps: [{ command: mvn verify -DskipTests=false }, { command: git push }]

  - name: an exit code that is kept and passed on
    steps:
      - { command: touch src/a.js }
      - { command: "npm test; exit $?" }
      - { command: "git push" }
      - { command: touch src/a.js }
      - { command: 'npm test > log 2>&1; code=$?; tail log; exit "$code"' }
      - { command: "git push" }
      - { command: touch src/a.js }
      - { command: "npm test; tail log; exit $?" }
      - { command: "git push", expect: deny }
      - { command: touch src/a.js }
      - { command: "npm test; code=$?; code=0; exit $code" }
      - { command: "git push", expect: deny }
      - { command: touch src/a.js }
      - { command: "npm test; code=$?; grep -q ok log && exit 0; exit $code" }
      - { command: "git push", expect: deny }
      - { command: touch src/a.js }
      - { command: "npm test | tail; code=$?; exit $code" }
      - { command: "git push", expect: deny }
      - { command: touch src/a.js }
      - { command: "(npm test; exit $?); echo done" }
      - { command: "git push", expect: deny }
      - { command: touch src/a.js }
      - { command: "npm test; code=$?; exit $other" }
      - { command: "git push", expect: deny }
