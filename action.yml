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
    description: Also write the findings to this file, or to hookctl.sarif in this folder, as SARIF for code scanning
    default: ""

runs:
  using: composite
  steps:
    # hashFiles() sees only the workspace, and the cache takes no path with "/./" in it, which a local action's has.
    - name: Hash the sources of hookctl
      id: sources
      shell: bash
      run: |
        cd -P -- "$GITHUB_ACTION_PATH"
        node - >> "$GITHUB_OUTPUT" <<'END'
        const { readdirSync, readFileSync } = require('node:fs');
        const hash = require('node:crypto').createHash('sha256');
        const add = (folder) => {
          for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
            const path = `${folder}/${entry.name}`;
            if (path === './dist' || ['.git', 'node_modules'].includes(entry.name)) continue;
            if (entry.isDirectory()) add(path);
            else if (entry.isFile()) hash.update(`\0${path}\0`).update(readFileSync(path));
          }
        };
        add('.');
        console.log(`key=hookctl-${hash.digest('hex')}\npath=${process.cwd()}/dist`);
        END

    - name: Restore the build
      id: restore
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.sources.outputs.key }}
        path: ${{ steps.sources.outputs.path }}

    - name: Build hookctl
      if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: |
        node "$GITHUB_ACTION_PATH/scripts/install.js"
        node "$GITHUB_ACTION_PATH/scripts/build.js"

    # actions/cache itself saves only after a job that has passed.
    - name: Save the build
      if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.sources.outputs.key }}
        path: ${{ steps.sources.outputs.path }}

    - name: Check the hooks
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        STRICT: ${{ inputs.strict }}
        SARIF: ${{ inputs.sarif }}
      run: |
        hookctl() { node "$GITHUB_ACTION_PATH/bin/hookctl.js" "$@"; }
        # With "./" before it, no path is an option, and cd does not take "-" for the last folder.
        [[ $FOLDER == /* ]] || FOLDER=./$FOLDER
        status=0
        doctor=(doctor --ci "$FOLDER")
        case $STRICT in
          true | True | TRUE) doctor+=(--strict) ;;
          false | False | FALSE | '') ;;
          *) echo '::error::The input "strict" must be true or false.'; exit 2 ;;
        esac
        hookctl "${doctor[@]}" || status=$?
        # With 2, doctor could not run, and an empty file would only make the upload fail too.
        if [ -n "$SARIF" ] && [ "$status" -lt 2 ]; then
          [[ $SARIF != [~]/* ]] || SARIF=$HOME${SARIF:1}
          [[ $SARIF == /* ]] || SARIF=./$SARIF
          if [[ $SARIF == */ || $SARIF == */. || -d $SARIF ]]; then SARIF=$SARIF/hookctl.sarif; fi
          mkdir -p "${SARIF%/*}/"
          hookctl "${doctor[@]}" --sarif > "$SARIF" || status=$?
        fi
        if [ "$status" -lt 2 ] && cd "$FOLDER" && compgen -G '.hookctl/baseline.*' > /dev/null; then
          hookctl apply --check || status=$?
        fi
        exit "$status"
