name: hookctl
description: Find dead and broken hooks of coding agents, and check that generated files match the baseline
branding:
  icon: anchor
  color: blue

inputs:
  path:
    description: The folder to check
    default: .
  strict:
    description: Fail on warnings too
    default: "false"
  sarif:
    description: Also write the findings to this file, as SARIF for code scanning
    default: ""

runs:
  using: composite
  steps:
    - name: Build hookctl
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/prepare.js"

    - name: Check the hooks
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        STRICT: ${{ inputs.strict }}
        SARIF: ${{ inputs.sarif }}
      run: |
        hookctl() { node "$GITHUB_ACTION_PATH/bin/hookctl.js" "$@"; }
        status=0
        doctor=(doctor --ci)
        if [ "$STRICT" = true ]; then doctor+=(--strict); fi
        hookctl "${doctor[@]}" -- "$FOLDER" || status=$?
        if [ -n "$SARIF" ]; then hookctl "${doctor[@]}" --sarif -- "$FOLDER" > "$SARIF" || status=$?; fi
        cd -- "$FOLDER"
        if compgen -G '.hookctl/baseline.*' > /dev/null; then hookctl apply --check || status=$?; fi
        exit "$status"
