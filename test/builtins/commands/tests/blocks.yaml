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
