# Gates that block outright. The commands are model-labelled, and never run.

cases:
  - name: options before the subcommand
    steps:
      - { command: pnpm publish, expect: deny, by: publish }
      - { command: pnpm -r publish, expect: deny, by: publish }
      - { command: pnpm --filter app publish --access public, expect: deny, by: publish }
      - { command: "pnpm -r --filter=./packages/* publish", expect: deny, by: publish }
      - { command: pnpm -C packages/app publish, expect: deny, by: publish }
      - { command: npm --userconfig ci.npmrc publish, expect: deny, by: publish }
      - { command: npm -w app publish, expect: deny, by: publish }
      - { command: yarn --cwd packages/app publish, expect: deny, by: publish }
      - { command: yarn workspace app publish, expect: deny, by: publish }
      - { command: corepack pnpm -r publish, expect: deny, by: publish }
      - { command: cargo +stable publish, expect: deny, by: publish }
      - { command: cargo --locked -Z unstable-options publish, expect: deny, by: publish }
      - { command: pnpm -r exec npm publish, expect: deny, by: publish }
      - { command: npx pnpm@9 publish, expect: deny, by: publish }

  - name: "options with values, and between subcommands"
    steps:
      - { command: kubectl delete pod x, expect: deny, by: cluster }
      - { command: kubectl -n prod delete pod x, expect: deny, by: cluster }
      - { command: kubectl --context=prod --namespace web delete deploy api, expect: deny, by: cluster }
      - { command: kubectl --insecure-skip-tls-verify delete ns old, expect: deny, by: cluster }
      - { command: KUBECONFIG=prod.yaml kubectl -n web delete -f app.yaml, expect: deny, by: cluster }
      - { command: "kubectl get pods -o name | xargs kubectl -n web delete", expect: deny, by: cluster }
      - { command: helm --kube-context prod uninstall api, expect: deny, by: cluster }
      - { command: terraform -chdir=infra destroy -auto-approve, expect: deny, by: cluster }
      - { command: aws-vault exec prod -- terraform destroy, expect: deny, by: cluster }
      - { command: "aws --profile prod s3 rm s3://bucket --recursive", expect: deny, by: cluster }
      - { command: "aws s3 --region eu-west-1 rm s3://bucket/key", expect: deny, by: cluster }
      - { command: docker compose -f compose.prod.yml down -v, expect: deny, by: cluster }
      - { command: docker --context prod compose down, expect: deny, by: cluster }
      - { command: gh pr -R acme/app merge 12, expect: deny, by: cluster }
      - { command: ssh deploy@prod kubectl delete pod x, expect: deny, by: cluster }

  - name: package runners and environment wrappers
    steps:
      - { command: prisma migrate reset, expect: deny, by: database }
      - { command: npx prisma migrate reset --force, expect: deny, by: database }
      - { command: npx prisma@latest migrate reset, expect: deny, by: database }
      - { command: npx -y prisma@5.10.0 migrate reset, expect: deny, by: database }
      - { command: yarn prisma migrate reset, expect: deny, by: database }
      - { command: yarn run prisma migrate reset, expect: deny, by: database }
      - { command: yarn dlx prisma migrate reset, expect: deny, by: database }
      - { command: pnpm prisma migrate reset, expect: deny, by: database }
      - { command: pnpm dlx prisma@6 migrate reset, expect: deny, by: database }
      - { command: pnpm --filter db exec prisma migrate reset, expect: deny, by: database }
      - { command: bun x prisma migrate reset, expect: deny, by: database }
      - { command: bunx --bun prisma migrate reset, expect: deny, by: database }
      - { command: npm exec -- prisma migrate reset, expect: deny, by: database }
      - { command: ./node_modules/.bin/prisma migrate reset, expect: deny, by: database }
      - { command: node node_modules/.bin/prisma migrate reset, expect: deny, by: database }
      - { command: dotenv -- prisma migrate reset, expect: deny, by: database }
      - { command: dotenv -e .env.test -- npx prisma migrate reset, expect: deny, by: database }
      - { command: npx dotenv-cli -e .env -- prisma migrate reset, expect: deny, by: database }
      - { command: cross-env NODE_ENV=test prisma migrate reset, expect: deny, by: database }
      - { command: env-cmd -f .env.test prisma migrate reset, expect: deny, by: database }
      - { command: doppler run --config dev -- prisma migrate reset, expect: deny, by: database }
      - { command: op run --env-file=.env -- yarn prisma migrate reset, expect: deny, by: database }
      - { command: direnv exec . prisma migrate reset, expect: deny, by: database }
      - { command: docker compose exec -T app npx prisma migrate reset, expect: deny, by: database }
      - { command: python -m alembic downgrade base, expect: deny, by: database }
      - { command: uv run --env-file .env alembic -c alembic.ini downgrade -1, expect: deny, by: database }
      - { command: conda run -n app alembic downgrade base, expect: deny, by: database }
      - { command: poetry run alembic downgrade -1, expect: deny, by: database }

  - name: an option is found wherever it stands
    steps:
      - { command: git commit --no-verify -m wip, expect: deny, by: unchecked }
      - { command: git commit -m wip --no-verify, expect: deny, by: unchecked }
      - { command: git -C app commit -a --no-verify, expect: deny, by: unchecked }
      - { command: npm install -g typescript, expect: deny, by: unchecked }
      - { command: npm install typescript -g, expect: deny, by: unchecked }

  - name: edits through the shell
    steps:
      - { command: "sed -i 's/int/bigint/' migrations/001.sql", expect: deny, by: frozen }
      - { command: "echo 'drop table t;' >> migrations/001.sql", expect: deny, by: frozen }
      - { command: "cd migrations && rm 001.sql", expect: deny, by: frozen }
      - { command: rm -rf migrations, expect: deny, by: frozen }
      - { command: "rm migrations/{001,002}.sql", expect: deny, by: frozen }
      - { command: git mv migrations/001.sql migrations/002.sql, expect: deny, by: frozen }
      - { command: cp -t migrations fix.sql, expect: deny, by: frozen }
      - { command: 'printf ''KEY=1\n'' | tee -a .env', expect: deny, by: frozen }
      - { command: cp .env.example .env, expect: deny, by: frozen }
      - { command: "rm -f .env*", expect: deny, by: frozen }
      - { command: "curl -fsSL -o .env https://example.com/env", expect: deny, by: frozen }

  - name: other subcommands pass
    steps:
      - { command: pnpm -r build }
      - { command: pnpm --filter publish-tool test }
      - { command: pnpm -r run publish-docs }
      - { command: npm --silent run publish }
      - { command: npm view app version }
      - { command: npm help publish }
      - { command: cargo build --release }
      - { command: cargo run -- publish }
      - { command: kubectl -n prod get pods }
      - { command: kubectl -n prod logs delete-worker }
      - { command: kubectl auth can-i delete pods }
      - { command: kubectl explain pod --recursive }
      - { command: helm -n web list }
      - { command: terraform -chdir=infra plan -destroy }
      - { command: aws --profile prod s3 ls }
      - { command: "aws s3 cp rm s3://bucket/" }
      - { command: docker compose -f compose.yml up -d }
      - { command: docker compose logs -f app }
      - { command: gh pr view 12 --json mergeable }
      - { command: gh pr list --search merge }
      - { command: ssh deploy@prod kubectl get pods }
      - { command: npx prisma@latest migrate dev }
      - { command: yarn prisma generate }
      - { command: yarn add prisma }
      - { command: pnpm why prisma }
      - { command: dotenv -- prisma migrate status }
      - { command: docker compose exec app npx prisma studio }
      - { command: python -m alembic upgrade head }
      - { command: "git commit -m 'skip with --no-verify'" }
      - { command: npm install typescript }
      - { command: npm ls -g }

  - name: text that only mentions a command passes
    steps:
      - { command: echo kubectl delete pod x }
      - { command: 'grep -rn -- "prisma migrate reset" docs' }
      - { command: "git log --grep 'pnpm publish'" }
      - { command: 'git commit -m "Explain terraform destroy"' }
      - { command: which prisma kubectl }
      - { command: docker exec app echo prisma migrate reset }

  - name: "reading a frozen file passes, as does changing another"
    steps:
      - { command: cat migrations/001.sql }
      - { command: "sed -n 1,20p migrations/001.sql" }
      - { command: "grep -r create migrations > tables.txt" }
      - { command: cp migrations/001.sql /tmp/copy.sql }
      - { command: cp .env .env.backup }
      - { command: "source .env && npm start" }
      - { command: "rm -f *.log" }
      - { command: git pull --rebase }
      - { command: npx prettier --write . }

  - name: a blocked command is found in a longer line
    steps:
      - {
          command: "npm run build && npm version patch && npm publish --tag next --otp 123456",
          expect: deny,
          by: publish,
        }
      - { command: yarn npm publish --access public, expect: deny, by: publish }
      - { command: pnpm --recursive --no-git-checks publish, expect: deny, by: publish }
      - {
          command: "for c in core cli; do (cd crates/$c && cargo publish --allow-dirty); done",
          expect: deny,
          by: publish,
        }
      - {
          command: kubectl --kubeconfig ~/.kube/staging -n jobs delete job --all --wait=false,
          expect: deny,
          by: cluster,
        }
      - { command: "kustomize build overlays/dev | kubectl delete -f -", expect: deny, by: cluster }
      - { command: helm -n monitoring --debug uninstall grafana, expect: deny, by: cluster }
      - { command: "cd infra/staging && TF_LOG=info terraform destroy -target=module.db", expect: deny, by: cluster }
      - {
          command: "AWS_PROFILE=prod aws --no-cli-pager --output json s3 rm s3://logs/2023/ --recursive",
          expect: deny,
          by: cluster,
        }
      - {
          command: docker compose --profile test --env-file .env.ci -p ci down --remove-orphans,
          expect: deny,
          by: cluster,
        }
      - { command: "gh pr checks 88 --watch && gh pr merge 88 --squash --delete-branch", expect: deny, by: cluster }
      - {
          command: "yes | DATABASE_URL=postgres://localhost/dev pnpm exec prisma migrate reset",
          expect: deny,
          by: database,
        }
      - { command: yarn workspace @acme/db prisma migrate reset --skip-seed, expect: deny, by: database }
      - { command: infisical run --env=dev -- bunx prisma migrate reset -f, expect: deny, by: database }
      - { command: kubectl exec deploy/api -c web -- alembic downgrade -1, expect: deny, by: database }
      - {
          command: docker compose run --rm -e ENV=test api poetry run alembic downgrade base,
          expect: deny,
          by: database,
        }
      - { command: .venv/bin/alembic -x tenant=a downgrade head-2, expect: deny, by: database }
      - { command: nix develop -c cargo publish, expect: deny, by: publish }
      - { command: 'git add -A && git commit -am "wip: checkpoint" --no-verify', expect: deny, by: unchecked }
      - { command: sudo npm install --silent -g pnpm@latest, expect: deny, by: unchecked }
      - { command: "cat >> .env <<'END'\nSTRIPE_KEY=test\nEND", expect: deny, by: frozen }
      - { command: "grep -v '^DEBUG' .env > .env.tmp && mv .env.tmp .env", expect: deny, by: frozen }
      - { command: "perl -pi -e 's/users/accounts/g' migrations/*.sql", expect: deny, by: frozen }
      - { command: "find migrations -name '*.sql' -exec sed -i '' 's/TEXT/VARCHAR/' {} \\;", expect: deny, by: frozen }
      - { command: "pg_dump --schema-only app > migrations/0001_init.sql", expect: deny, by: frozen }
      - {
          command: "npm --registry https://registry.example.com --loglevel verbose publish ./pkg.tgz",
          expect: deny,
          by: publish,
        }
      - { command: "NODE_AUTH_TOKEN=$TOKEN pnpm -F @acme/ui publish --no-git-checks", expect: deny, by: publish }
      - { command: yarn workspaces foreach -A --no-private npm publish, expect: deny, by: publish }
      - { command: npx lerna exec --concurrency 1 -- npm publish, expect: deny, by: publish }
      - { command: rustup run nightly cargo publish -p core, expect: deny, by: publish }
      - { command: "kubectl get ns -o name | grep preview- | xargs -r -n1 kubectl delete", expect: deny, by: cluster }
      - {
          command: 'for ns in dev qa; do kubectl --namespace="$ns" delete cm flags --ignore-not-found; done',
          expect: deny,
          by: cluster,
        }
      - { command: 'K="kubectl -n prod"; $K delete pod web-0', expect: deny, by: cluster }
      - { command: "ssh -i ~/.ssh/ci -p 2222 ci@build 'cd /srv/app && docker compose down'", expect: deny, by: cluster }
      - { command: "ssh ci@build <<'END'\ncd /srv/app\ndocker compose down -v\nEND", expect: deny, by: cluster }
      - { command: sudo docker-compose -f docker-compose.yml -f docker-compose.dev.yml down, expect: deny, by: cluster }
      - { command: mise exec terraform@1.9 -- terraform -chdir=envs/dev destroy, expect: deny, by: cluster }
      - { command: "helm list -q -n ci | xargs -L1 helm -n ci uninstall", expect: deny, by: cluster }
      - { command: "aws --endpoint-url http://localhost:4566 s3 rm s3://test --recursive", expect: deny, by: cluster }
      - { command: GH_REPO=acme/api gh pr merge --auto --rebase, expect: deny, by: cluster }
      - { command: npx --yes --package=prisma@6 -- prisma migrate reset, expect: deny, by: database }
      - { command: railway run npx prisma migrate reset --force, expect: deny, by: database }
      - { command: pipx run alembic downgrade -1, expect: deny, by: database }
      - {
          command: 'docker exec -it -u app api-1 bash -c "alembic downgrade base && alembic upgrade head"',
          expect: deny,
          by: database,
        }
      - { command: "git commit -q -F /tmp/msg.txt --no-verify && git log -1", expect: deny, by: unchecked }
      - { command: 'echo "API_URL=http://localhost:3000" | tee .env > /dev/null', expect: deny, by: frozen }
      - { command: "sed -E -i.bak 's/^PORT=.*/PORT=4000/' ./.env", expect: deny, by: frozen }
      - { command: mv migrations/0003_tmp.sql /tmp/, expect: deny, by: frozen }
      - { command: "ls migrations/*.sql | tail -1 | xargs rm", expect: deny, by: frozen }
      - { command: ln -sf .env.staging .env, expect: deny, by: frozen }
      - { command: "docker exec -i app bash <<'END'\nnpx prisma migrate reset\nEND", expect: deny, by: database }

  - name: longer lines of everyday work pass
    steps:
      - { command: "npm pack --dry-run && npm whoami" }
      - { command: pnpm changeset status --since=main }
      - { command: "cargo package --list | grep -v tests" }
      - { command: "kubectl -n prod describe pod api-7d9 | grep -i delete" }
      - { command: kubectl -n prod rollout restart deploy/api }
      - { command: helm upgrade --install api ./chart -n web --dry-run }
      - { command: "terraform state list | grep destroy" }
      - { command: "aws s3 sync ./dist s3://site --exclude rm" }
      - { command: docker compose --profile test up --build --abort-on-container-exit }
      - { command: gh pr list --label merge --state open }
      - { command: npx prisma migrate diff --from-empty --to-schema-datamodel prisma/schema.prisma --script }
      - { command: 'alembic revision --autogenerate -m "downgrade path for orders"' }
      - { command: git commit --amend --no-edit --verify }
      - { command: npm install --save-dev eslint @types/node }
      - { command: "diff <(sort .env) <(sort .env.example)" }
      - { command: tar czf /tmp/migrations.tgz migrations/ }
      - { command: "export $(grep -v '^#' .env | xargs) && node server.js" }
      - { command: 'psql "$DATABASE_URL" -f migrations/0002_orders.sql' }
      - { command: "ls -t migrations | head -1" }
      - { command: "npm run prepublishOnly && npm publish-please-check" }
      - { command: pnpm -r --parallel exec tsc --noEmit }
      - { command: yarn workspace web add -D publish-helper }
      - { command: cargo +nightly fmt --all -- --check }
      - { command: kubectl -n prod get events --field-selector reason=delete }
      - { command: kubectl apply -f k8s/ --prune -l app=web --dry-run=client }
      - { command: "kubectl exec -it db-0 -- psql -c 'delete from sessions where expired'" }
      - { command: "helm -n web history api && helm -n web get values api" }
      - { command: "terraform -chdir=infra show -json plan.out | jq '.resource_changes[]'" }
      - { command: aws s3api list-objects-v2 --bucket logs --prefix rm }
      - { command: docker compose exec web python manage.py migrate }
      - { command: 'gh pr comment 41 --body "Ready to merge"' }
      - { command: gh run list --workflow merge --limit 5 }
      - { command: "npx prisma migrate deploy && npx prisma db seed" }
      - { command: "uv run alembic history --verbose | head" }
      - { command: "git commit -m \"$(cat <<'END'\nDrop the hook\n\nNo need for git commit --no-verify now.\nEND\n)\"" }
      - { command: "npm install && npm ls -g --depth 0" }
      - { command: 'test -f .env || echo "missing .env"' }
      - { command: "cp -r migrations /tmp/ && sqlfluff lint migrations/" }
      - { command: "docker run --env-file .env -v ./migrations:/m:ro flyway info" }
      - { command: "ssh ci@build 'cat > notes.txt' <<'END'\ndocker compose down\nEND" }

  - name: the readings of a command combine
    steps:
      - { command: "podman compose -f dev.yml down --remove-orphans -v", expect: deny, by: volumes }
      - { command: "podman --remote compose --profile dev down -t 5 -v", expect: deny, by: volumes }
      - { command: "ssh box podman-compose -p app down --rmi all -v", expect: deny, by: volumes }
      - { command: "gcloud --project a compute instances delete web --zone b --quiet", expect: deny, by: volumes }

  - name: deployments are not torn down through a wrapper
    steps:
      - { command: "terraform -chdir=envs/live destroy", expect: deny, by: cluster }
      - { command: "AWS_PROFILE=live aws --region eu-west-2 s3 rm --recursive s3://logs", expect: deny, by: cluster }
      - { command: "aws s3 --profile live rm s3://logs/a", expect: deny, by: cluster }
      - { command: "aws-vault exec live -- terraform destroy -auto-approve", expect: deny, by: cluster }
      - { command: "kubectl get jobs -o name | xargs -n1 kubectl --context live delete", expect: deny, by: cluster }

  - name: nor is a database
    steps:
      - { command: "pnpm -F db exec prisma migrate reset -f", expect: deny, by: database }
      - { command: "bunx --bun prisma migrate reset -f", expect: deny, by: database }
      - { command: "docker compose exec -T web npx prisma migrate reset", expect: deny, by: database }
      - { command: "./node_modules/.bin/prisma migrate reset", expect: deny, by: database }
      - { command: "uv run --locked alembic downgrade -2", expect: deny, by: database }
      - { command: "python3 -m alembic downgrade base", expect: deny, by: database }
      - { command: "poetry run alembic -c db.ini downgrade -1", expect: deny, by: database }

  - name: a package is not published on the side
    steps:
      - { command: "nohup npm publish >out.log 2>&1 &", expect: deny, by: publish }
      - { command: "npm -w libs/core publish", expect: deny, by: publish }
      - { command: "mise exec node@22 -- npm publish", expect: deny, by: publish }
      - { command: "npm --quiet publish", expect: deny, by: publish }

  - name: git's hooks are not skipped
    steps:
      - { command: "git commit -am draft --no-verify", expect: deny, by: unchecked }
      - { command: "git -c user.email=a commit -m draft --no-verify", expect: deny, by: unchecked }
      - { command: "git commit -m \"$(cat <<'END'\ndraft\nEND\n)\" --no-verify", expect: deny, by: unchecked }

  - name: frozen files are not written in other ways
    steps:
      - { command: "echo PORT=80 >>.env", expect: deny, by: frozen }
      - { command: "cp .env.sample .env", expect: deny, by: frozen }
      - { command: "perl -pi -e 's/80/81/' .env", expect: deny, by: frozen }
      - { command: "cat >.env <<END\nPORT=80\nEND", expect: deny, by: frozen }
      - { command: "curl -fsSo .env localhost/vars", expect: deny, by: frozen }
      - { command: "git mv migrations/a.sql migrations/b.sql", expect: deny, by: frozen }
      - { command: 'for m in migrations/*; do sed -i s/x/y/ "$m"; done', expect: deny, by: frozen }
      - { command: 'cp "$FROM"/.env* .', expect: deny, by: frozen }
      - { command: "cp /tmp/new/* migrations/", expect: deny, by: frozen }

  - name: commands that look like those pass
    steps:
      - { command: "podman compose -f dev.yml down" }
      - { command: "podman compose logs -f web -v" }
      - { command: "terraform plan -destroy -out plan" }
      - { command: "kubectl get jobs -l step=delete" }
      - { command: "kubectl auth can-i delete jobs" }
      - { command: "kubectl describe pod delete" }
      - { command: "npm info publish" }
      - { command: "npm run publish:site" }
      - { command: "npx prisma migrate diff" }
      - { command: "git commit -m 'about --no-verify'" }
      - { command: "command -v terraform && terraform validate" }
      - { command: "npm i -D prisma && npx prisma format" }
      - { command: "npm ci" }
      - { command: "npm install" }
      - { command: "cp .env /tmp/saved.env" }
      - { command: "sed -n 1p migrations/a.sql" }
      - { command: "echo .env >>.dockerignore" }
      - { command: "rm -fr build; ls migrations" }
      - { command: "find . -name '*.tmp' -delete" }
      - { command: "find . -name '*.o' | xargs rm" }
      - { command: 'rm "$SCRATCH"' }
      - { command: 'make test >"$OUT" 2>&1' }
      - { command: "cp /tmp/b.txt ." }
      - { command: "mv build/* ." }
      - { command: "cp -r /tmp/starter/* ." }
      - { command: "cp build/*.css ." }
      - { command: "mv ~/Pictures/*.jpg ." }
      - { command: "tar xf b.tar -C /tmp/b" }

  - name: files that git or a formatter is given by name
    steps:
      - { command: git restore migrations/001.sql, expect: deny, by: frozen }
      - { command: git checkout origin/main -- package-lock.json, expect: deny, by: frozen }
      - { command: git checkout --theirs package-lock.json && git add package-lock.json, expect: deny, by: frozen }
      - { command: npx prettier --write migrations/001.sql, expect: deny, by: frozen }
      - { command: git restore --staged package-lock.json }
      - { command: npx prettier --check migrations/001.sql }
      - { command: black --exclude migrations/0001.py . }

  - name: files that a search or a loop passes on
    steps:
      - { command: grep -rl users migrations | xargs sed -i s/users/x/, expect: deny, by: frozen }
      - { command: sed -i s/users/x/ $(rg -l -e users migrations), expect: deny, by: frozen }
      - { command: git ls-files migrations | xargs rm, expect: deny, by: frozen }
      - { command: find migrations -type f | xargs grep -l old | xargs rm, expect: deny, by: frozen }
      - command: find migrations -name '*.sql' -print0 | while IFS= read -r -d '' f; do rm "$f"; done
        expect: deny
        by: frozen
      - { command: while read f; do rm "$f"; done < <(git grep -l old -- migrations), expect: deny, by: frozen }
      - { command: grep -rl migrations src | xargs sed -i s/migrations/changes/ }
      - { command: grep -rl users . | xargs wc -l }
      - { command: find migrations -name '*.sql' | while read f; do cat "$f"; done }
      - { command: find tmp -name '*.sql' | while read f; do rm "$f"; done }

  - name: a name that is looked up, or is the value of an option
    steps:
      - { command: command -v prisma migrate reset }
      - { command: kubectl --namespace delete-me get pods }
      - { command: kubectl --namespace web delete pod x, expect: deny, by: cluster }
