/** A linter, a compiler or a run of tests. It takes seconds, and its exit code matters. */
export const RUNS_CHECK =
  /\b(tsc|mypy|pyright|pytest|ruff|eslint|biome|prettier|vitest|jest|cargo|mvn|gradlew?|golangci-lint|(go|dotnet)\W+(build|test|vet)|(npm|pnpm|yarn|bun)\W+(run|test|lint))\b/;
