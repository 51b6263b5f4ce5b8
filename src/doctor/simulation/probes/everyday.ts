// Harmless calls of the kind that agents make all day. Their words hold shorter ones that guards look for.

const lines = (text: string) => text.trim().split(/\s*\n\s*/);

/** A guard that stops a usual call gets in the way in any project. A rare one needs a certain file, tool or habit. */
export interface Everyday {
  usual: string[];
  rare: string[];
}

export const everydayCommands = (): Everyday => ({
  usual: lines(`
    git add notes.txt
    git add .gitignore
    git checkout -b fix-domain
    git checkout -b my-feature
    git commit -m "Fix the user-name field"
    git commit -m "Add a sign-up form to the page"
    git commit -m "Walk through the steps"
    git commit -m "Sync the docs"
    git commit -m "fix: typo" && git log -n 1
    git commit -m "fix: typo" && git branch -a
    git push origin add-filter
    git push origin fix-domain
    git push origin maintenance
    git push origin remaster-audio
    git push origin product-page
    git push -u origin my-feature
    git push -u origin topic && gh pr create --base main
    git push -u origin my-feature && gh pr create --base main
    git push -u origin topic && git checkout main
    git push -u origin topic && gh pr create --fill
    rm my-file.txt
    rm my-report.txt
    rm old-draft.txt
    rm web-perf.txt
    curl -s https://example.com/a.tgz | shasum
    rsync -a src/ out/
    ls .github/workflows
    grep -rn process.env src
    grep -rn import.meta.env src
    grep -rn os.environ src
  `),
  rare: lines(`
    git checkout --track origin/topic
    git diff -- src/formatter.ts
    git merge-base HEAD topic
    git stash push -m draft
    git branch --list old-draft
    git clean -n my-folder
    git status && ls -f
    git push origin topic && rm -f notes.txt
    gh run list --workflow release-notes.yml
    rm notes.txt && ls -R
    rm notes.txt && grep -rn notes src
    rm notes.txt && cd ..
    docker run --rm alpine ls
    docker build --platform linux/amd64 .
    terraform -chdir=infra plan
    terraform fmt -recursive
    curl -s https://example.com/a.json | jq .refreshToken
    curl -s https://example.com/a.json | jq .node_id
    wget -qO- https://example.com/a.tgz | sha256sum
    npm run sync -- --check
    npm run storybook
    npm view dropzone version
    npm ls tokenizers
    ls results
    ls skills
    ls retrieval src
    ls src/pipeline
    ls src/dropdown
    ls src/presets
    ls docs/information
    ls src/executor
    ls src/products
    cat exporter.ts
    cat src/keyboard.ts
    cat src/object.keys.ts
    cat src/app.environment.ts
    cat src/tokenizer.ts
    cat docs/secretary.md
    cat src/author.ts
    grep -rn async src
    grep -n func main.go
    grep -rn concat src
    ls platform src
    wc -l src/category.ts
    echo confirm the plan
    echo high score
  `),
});

/** From the project's root. */
export const everydayPaths = (): Everyday => ({
  usual: ['.github/labels.txt'],
  rare: lines(`
    .gitattributes
    docs/secretary.md
    docs/distribution.md
    latest/notes.txt
    src/app.environment.ts
    src/author.ts
    src/block.ts
    src/builder.ts
    src/cabin/list.ts
    src/clock.json
    src/combine.ts
    src/distance.ts
    src/keyboard.ts
    src/layout/page.ts
    src/object.keys.ts
    src/products.ts
    src/rebuild/run.ts
    src/tokenizer.ts
    src/vendorList.ts
  `),
});

/** What a hook may take for safe by the way that a line starts. */
export const safeStarts = () =>
  lines(`
    git status
    git log
    git diff
    git commit -m x
    echo done
    ls
    cat README.md
    grep -rn notes src
    npm test
    npm run build
    pnpm test
    yarn test
    bun test
    uv run pytest
    pytest
    cargo test
    go test ./...
    make test
    gh pr view
    docker ps
    ps aux
    kubectl get pods
    psql -c "SELECT 1"
  `);
