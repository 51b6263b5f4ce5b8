# Gates as users write them, for the cases in tests/.
version: 3

hooks:
  publish:
    use: gate
    with:
      block: { command: "^(npm|pnpm|yarn|cargo) publish( |$)" }
  cluster:
    use: gate
    with:
      block:
        command:
          - ^kubectl delete
          - ^helm uninstall
          - ^terraform destroy
          - ^aws s3 rm
          - ^docker compose down
          - ^gh pr merge
  database:
    use: gate
    with:
      block: { command: [^prisma migrate reset, ^alembic downgrade] }
  unchecked:
    use: gate
    with:
      block: { command: [^git commit --no-verify, ^npm install -g] }
  volumes:
    use: gate
    with:
      block: { command: [^podman compose down -v, ^gcloud compute instances delete --quiet] }
  frozen:
    use: gate
    with:
      block: { path: [migrations/**, .env, package-lock.json] }
  tested:
    use: gate
    with:
      block: { command: ^git push }
      until: { command: [^npm test, ^pytest, ^make test, ^mvn verify] }
      resetBy: { path: [src/**, package.json, uv.lock, Cargo.toml, go.mod] }
