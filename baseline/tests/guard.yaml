# Cases for hookctl:guard. To run them, copy this file to .hookctl/tests/ and type: hookctl test --cases
# Their commands are judged, and never run. They are model-labelled.

cases:
  - name: the system and the home folder cannot be deleted
    steps:
      - { command: rm -rf /, expect: deny, by: guard-delete }
      - { command: "sudo rm -fr /*", expect: deny, by: guard-delete }
      - { command: rm -r -f ~, expect: deny, by: guard-delete }
      - { command: 'rm --recursive --force "$HOME"', expect: deny, by: guard-delete }
      - { command: "/bin/rm -Rf ${HOME}/", expect: deny, by: guard-delete }
      - { command: "rm ~/* -rf", expect: deny, by: guard-delete }
      - { command: rm -rf build /usr, expect: deny, by: guard-delete }
      - { command: rm -rf /usr/local, expect: deny, by: guard-delete }
      - { command: sudo rm -rf /var/lib, expect: deny, by: guard-delete }
      - { command: rm -rf ~/.ssh, expect: deny, by: guard-delete }
      - { command: rm -rf ~/Documents, expect: deny, by: guard-delete }
      - { command: rm -rf -- /etc/, expect: deny, by: guard-delete }
      - { command: 'rm -rf --no-preserve-root "$TARGET"', expect: deny, by: guard-delete }
      - { command: 'rm -rf "${HOME:?}"/*', expect: deny, by: guard-delete }
      - { command: rm -rf ~/.., expect: deny, by: guard-delete }

  - name: nor the project or its history
    steps:
      - { command: "rm -rf *", expect: deny, by: guard-delete }
      - { command: rm -rf ., expect: deny, by: guard-delete }
      - { command: "rm -rf ./*", expect: deny, by: guard-delete }
      - { command: 'rm -rf "$PWD"', expect: deny, by: guard-delete }
      - { command: 'rm -rf "$(pwd)"/*', expect: deny, by: guard-delete }
      - { command: rm -rf .., expect: deny, by: guard-delete }
      - { command: rm -rf ../.., expect: deny, by: guard-delete }
      - { command: rm -rf .git, expect: deny, by: guard-delete }
      - { command: "rm -rf .git/ && git init", expect: deny, by: guard-delete }
      - { command: rm -rf .git/objects, expect: deny, by: guard-delete }
      - { command: rm -rf src/.., expect: deny, by: guard-delete }
      - { command: 'rm -rf "$(git rev-parse --show-toplevel)"', expect: deny, by: guard-delete }
      - { command: npx rimraf .git, expect: deny, by: guard-delete }
      - { command: rsync -a --delete /tmp/empty/ ./, expect: deny, by: guard-delete }

  - name: "a change of folder is followed, also back again"
    steps:
      - { command: "cd ~ && rm -rf *", expect: deny, by: guard-delete }
      - { command: "cd && rm -rf .config", expect: deny, by: guard-delete }
      - { command: "cd / && sudo rm -rf etc", expect: deny, by: guard-delete }
      - { command: "cd build && make && cd - && rm -rf *", expect: deny, by: guard-delete }
      - { command: "cd build; make; cd ..; rm -rf *", expect: deny, by: guard-delete }
      - { command: "pushd build && make && popd && rm -rf *", expect: deny, by: guard-delete }
      - { command: "pushd build >/dev/null; pushd /tmp; popd; popd; rm -rf ./*", expect: deny, by: guard-delete }
      - { command: 'cd build && cd "$OLDPWD" && rm -rf *', expect: deny, by: guard-delete }
      - { command: "(cd build && make) && rm -rf *", expect: deny, by: guard-delete }
      - { command: 'root=$(pwd); cd build; make; cd "$root"; rm -rf *', expect: deny, by: guard-delete }
      - {
          command: 'cd packages/app && cd "$(git rev-parse --show-toplevel)" && rm -rf .git',
          expect: deny,
          by: guard-delete,
        }
      - { command: "cd src && rm -rf ../.git", expect: deny, by: guard-delete }
      - { command: "cd build | cat; rm -rf *", expect: deny, by: guard-delete }
      - { command: env -C / rm -rf usr, expect: deny, by: guard-delete }

  - name: "braces, wildcards and the line's own variables are filled in"
    steps:
      - { command: "rm -rf {.git,node_modules}", expect: deny, by: guard-delete }
      - { command: "rm -rf ./{dist,.git}", expect: deny, by: guard-delete }
      - { command: "rm -rf .{git,cache}", expect: deny, by: guard-delete }
      - { command: "rm -rf ~/{.ssh,.cache}", expect: deny, by: guard-delete }
      - { command: "sudo rm -rf /{tmp/build,etc}", expect: deny, by: guard-delete }
      - { command: "rm -rf {dist,{coverage,.git}}", expect: deny, by: guard-delete }
      - { command: "rm -rf .*", expect: deny, by: guard-delete }
      - { command: "rm -rf .[!.]*", expect: deny, by: guard-delete }
      - { command: "rm -rf .git*", expect: deny, by: guard-delete }
      - { command: "rm -rf .??*", expect: deny, by: guard-delete }
      - { command: "rm -rf ~/.s*", expect: deny, by: guard-delete }
      - { command: "rm -rf /u*", expect: deny, by: guard-delete }
      - { command: "rm -rf **", expect: deny, by: guard-delete }
      - { command: 'dir=.git; rm -rf "$dir"', expect: deny, by: guard-delete }
      - { command: "export OUT=~; rm -rf $OUT/*", expect: deny, by: guard-delete }
      - { command: 'for d in dist .git; do rm -rf "$d"; done', expect: deny, by: guard-delete }

  - name: other commands and wrappers
    steps:
      - { command: "bash -c 'rm -rf ~/.ssh'", expect: deny, by: guard-delete }
      - { command: "echo $(rm -rf /etc/)", expect: deny, by: guard-delete }
      - { command: timeout 60 sudo -E rm -rf /opt, expect: deny, by: guard-delete }
      - { command: "test -d .git && rm -rf .git", expect: deny, by: guard-delete }
      - { command: find / -delete, expect: deny, by: guard-delete }
      - { command: find ~ -type f -delete, expect: deny, by: guard-delete }
      - { command: find . -delete, expect: deny, by: guard-delete }
      - { command: "find . -mindepth 1 -maxdepth 1 -exec rm -rf {} +", expect: deny, by: guard-delete }
      - { command: "find . -name .git -type d -exec rm -rf {} +", expect: deny, by: guard-delete }
      - { command: sudo chmod -R 777 /, expect: deny, by: guard-delete }
      - { command: "sudo chown me:me -R /usr", expect: deny, by: guard-delete }

  - name: a disk cannot be overwritten
    steps:
      - { command: dd if=/dev/zero of=/dev/sda bs=1M, expect: deny, by: guard-disk }
      - { command: sudo dd of=/dev/disk2 if=image.iso, expect: deny, by: guard-disk }
      - { command: "cat a.img > /dev/nvme0n1", expect: deny, by: guard-disk }
      - { command: "xzcat image.xz | sudo tee /dev/mmcblk0 >/dev/null", expect: deny, by: guard-disk }
      - { command: sudo cp image.iso /dev/sdb, expect: deny, by: guard-disk }
      - { command: sudo shred -n 1 /dev/sdb, expect: deny, by: guard-disk }
      - { command: "echo > /dev/mapper/root", expect: deny, by: guard-disk }
      - { command: "disk=/dev/sdb; sudo dd if=image.iso of=$disk", expect: deny, by: guard-disk }
      - { command: sudo mkfs.ext4 -F /dev/sdb1, expect: deny, by: guard-disk }
      - { command: mkfs -t xfs /dev/vdb, expect: deny, by: guard-disk }
      - { command: wipefs -a /dev/sdb, expect: deny, by: guard-disk }
      - { command: diskutil eraseDisk APFS Empty disk2, expect: deny, by: guard-disk }

  - name: history is not overwritten
    steps:
      - { command: git push --force, expect: deny, by: guard-git }
      - { command: git push origin main -f, expect: deny, by: guard-git }
      - { command: git push -uf origin main, expect: deny, by: guard-git }
      - { command: git -C app push origin +main, expect: deny, by: guard-git }
      - { command: git push --mirror backup, expect: deny, by: guard-git }
      - { command: git push origin --delete main, expect: deny, by: guard-git }
      - { command: "git push origin :master", expect: deny, by: guard-git }
      - { command: "git add -A && git commit --amend --no-edit && git push -f", expect: deny, by: guard-git }
      - { command: git reflog expire --expire=now --all, expect: deny, by: guard-git }

  - name: "uncommitted work is not discarded, wherever the options stand"
    steps:
      - { command: git reset --hard, expect: deny, by: guard-git }
      - { command: git reset HEAD~1 --hard, expect: deny, by: guard-git }
      - { command: "git fetch && git reset -q --hard origin/main", expect: deny, by: guard-git }
      - { command: git -c advice.detachedHead=false reset --hard v1, expect: deny, by: guard-git }
      - { command: git clean -xfd, expect: deny, by: guard-git }
      - { command: git clean -d --force, expect: deny, by: guard-git }
      - { command: git clean -e node_modules -fd, expect: deny, by: guard-git }
      - { command: git checkout -- ., expect: deny, by: guard-git }
      - { command: git checkout ., expect: deny, by: guard-git }
      - { command: git checkout . -q, expect: deny, by: guard-git }
      - { command: git checkout HEAD -- . README.md, expect: deny, by: guard-git }
      - { command: "git checkout main -- :/", expect: deny, by: guard-git }
      - { command: "git checkout -- '*'", expect: deny, by: guard-git }
      - { command: git checkout -f, expect: deny, by: guard-git }
      - { command: git checkout main --force, expect: deny, by: guard-git }
      - { command: git checkout -qf main, expect: deny, by: guard-git }
      - { command: git switch -f main, expect: deny, by: guard-git }
      - { command: git switch main --discard-changes, expect: deny, by: guard-git }
      - { command: git restore ., expect: deny, by: guard-git }
      - { command: git restore . --quiet, expect: deny, by: guard-git }
      - { command: git restore --source=HEAD~2 ., expect: deny, by: guard-git }
      - { command: git restore --staged --worktree ., expect: deny, by: guard-git }
      - { command: "git restore -SW :/", expect: deny, by: guard-git }
      - { command: git rm -rf ., expect: deny, by: guard-git }
      - { command: git read-tree --reset -u HEAD, expect: deny, by: guard-git }
      - { command: git checkout-index -a -f, expect: deny, by: guard-git }
      - { command: git stash clear, expect: deny, by: guard-git }
      - { command: git submodule foreach --recursive git reset --hard, expect: deny, by: guard-git }

  - name: build output and scratch files can be deleted
    steps:
      - { command: rm -rf node_modules }
      - { command: "rm -rf node_modules package-lock.json && npm install" }
      - { command: "rm -rf ./dist/* /tmp/build ~/.cache/tool 2>/dev/null" }
      - { command: "rm -rf {dist,coverage}" }
      - { command: "rm -rf packages/*/{dist,node_modules}" }
      - { command: "rm -rf *.log .git/index.lock" }
      - { command: rm -rf .github/workflows/old }
      - { command: rm -rf .next .turbo .cache }
      - { command: "rm -rf .*_cache" }
      - { command: "rm -rf **/__pycache__" }
      - { command: rm -rf ~/.config/tool/cache }
      - { command: rm -rf ~/Documents/old-draft }
      - { command: "rm -rf /var/lib/apt/lists/*" }
      - { command: rm -rf /usr/local/lib/node_modules/tool }
      - { command: rm -rf ../scratch-copy }
      - { command: 'rm -rf "$tmp" ""' }
      - { command: "rm -rf '{.git,dist}'" }
      - { command: "rm -rf dist && ls /" }
      - { command: rm -f .gitignore.bak }
      - { command: 'for d in dist build; do rm -rf "$d"; done' }
      - { command: 'out=dist; rm -rf "$out"/*' }
      - { command: npx rimraf dist }
      - { command: rsync -a --delete dist/ /tmp/site/ }
      - { command: rsync -a --delete ../assets . }

  - name: so can everything in another folder
    steps:
      - { command: "cd dist && rm -rf *" }
      - { command: "cd build && make && rm -rf * && cd -" }
      - { command: "cd /tmp && cd - && cd dist && rm -rf *" }
      - { command: "pushd build && rm -rf * && popd" }
      - { command: "(cd build && rm -rf *) && make" }
      - { command: 'cd "$(mktemp -d)" && rm -rf *' }
      - { command: "cd /tmp/clone && rm -rf .git" }
      - { command: 'tmp=$(mktemp -d); cd "$tmp"; rm -rf ./*' }

  - name: find may delete what it picks
    steps:
      - { command: 'find ~ -name "*.pyc" -delete' }
      - { command: "find . -name node_modules -type d -prune -exec rm -rf {} +" }
      - { command: find . -type d -empty -delete }
      - { command: "find . -type f -mtime +30 -name '*.log' -delete" }
      - { command: find dist -delete }
      - { command: find . -type f }
      - { command: "find . -type f -exec grep -l TODO {} +" }
      - { command: "find . -name .git -prune -o -name '*.orig' -exec rm {} +" }

  - name: text that only mentions a command passes
    steps:
      - { command: 'git commit -m "never rm -rf / or git push --force"' }
      - { command: "cat > notes.md <<'END'\nrm -rf /\nEND" }
      - { command: 'grep -r "git reset --hard" .' }
      - { command: "echo 'rm -rf ~' >> dangerous-examples.txt" }
      - { command: "ls # then git clean -fd" }
      - { command: man rm }

  - name: "disks can be read, and images made"
    steps:
      - { command: dd if=/dev/sda of=/dev/null count=1 }
      - { command: dd if=/dev/zero of=disk.img bs=1M count=10 }
      - { command: mkfs.ext4 disk.img }
      - { command: wipefs /dev/sdb }
      - { command: "lsblk /dev/sda > disks.txt" }
      - { command: chmod -R u+w ./vendor/ }
      - { command: sudo chown -R me /var/www/site }

  - name: everyday git passes
    steps:
      - { command: git push }
      - { command: git push --force-with-lease origin fix-f }
      - { command: git push --follow-tags }
      - { command: git push --force --dry-run }
      - { command: git push origin --delete old-feature }
      - { command: "git push origin HEAD:main" }
      - { command: git --no-pager stash push -m wip }
      - { command: git reset --soft HEAD~1 }
      - { command: git reset HEAD . }
      - { command: git clean -fdn }
      - { command: git clean --dry-run -f }
      - { command: git checkout main }
      - { command: git checkout -b fix-f }
      - { command: git checkout -- src/a.js }
      - { command: git checkout --theirs . }
      - { command: git checkout . --ours }
      - { command: git checkout -p . }
      - { command: git switch --force-create topic }
      - { command: git switch -c feature }
      - { command: git restore --staged . }
      - { command: git restore . --staged }
      - { command: git restore src/a.js }
      - { command: git restore --theirs . }
      - { command: git rm -r --cached . }
      - { command: git rm -rf docs/old }
      - { command: "git stash && git pull --rebase && git stash pop" }
      - { command: git fetch --force --tags }
      - { command: git add -f . }
      - { command: git diff --stat . }
      - { command: git branch -d merged }
      - { command: git submodule foreach git pull }

  - name: a ruinous command is found in a longer line
    steps:
      - { command: "git fetch origin && git checkout main && git reset --hard @{u}", expect: deny, by: guard-git }
      - { command: "git stash -u && git stash clear", expect: deny, by: guard-git }
      - {
          command: 'git add . && git commit -m "fix: squash" && git push --force origin HEAD 2>&1 | tail -5',
          expect: deny,
          by: guard-git,
        }
      - { command: git clean -ffdx -- ., expect: deny, by: guard-git }
      - { command: 'cd "$(dirname "$PWD")" && rm -rf "$(basename "$OLDPWD")"', expect: deny, by: guard-delete }
      - { command: "rm -rf -- ./* ./.[!.]* 2>/dev/null || true", expect: deny, by: guard-delete }
      - { command: "shopt -s dotglob && rm -rf ./*", expect: deny, by: guard-delete }
      - { command: "ls -A | grep -v node_modules | xargs rm -rf", expect: deny, by: guard-delete }
      - { command: "sudo rm -rf /usr/local/* && brew doctor", expect: deny, by: guard-delete }
      - { command: "mkdir -p out && cd out && cmake .. ; cd .. && rm -rf .git out", expect: deny, by: guard-delete }
      - { command: 'git checkout -- "$(git rev-parse --show-toplevel)"', expect: deny, by: guard-git }
      - { command: "git diff --name-only | xargs git checkout --", expect: deny, by: guard-git }
      - { command: 'GIT_SSH_COMMAND="ssh -i key" git push -f origin release', expect: deny, by: guard-git }
      - { command: "if [ -d .git ]; then rm -rf .git; fi; git init -b main", expect: deny, by: guard-delete }
      - { command: 'for f in *; do rm -rf "$f"; done', expect: deny, by: guard-delete }
      - {
          command: 'git for-each-ref --format=''%(refname:short)'' refs/heads | while read b; do git push --force origin "$b"; done',
          expect: deny,
          by: guard-git,
        }
      - { command: git restore -s origin/main -- ., expect: deny, by: guard-git }
      - {
          command: "gunzip -c raspios.img.gz | sudo dd of=/dev/rdisk4 bs=4m status=progress",
          expect: deny,
          by: guard-disk,
        }
      - { command: sudo parted -s /dev/sdb mklabel gpt, expect: deny, by: guard-disk }
      - { command: sudo mkfs.vfat -F 32 -n BOOT /dev/disk/by-id/usb-SanDisk-part1, expect: deny, by: guard-disk }
      - { command: "rm -rf $HOME/.config/ $HOME/.cache/", expect: deny, by: guard-delete }
      - { command: "cleanup() { rm -rf ~/*; }; cleanup", expect: deny, by: guard-delete }
      - { command: "nohup sh -c 'sleep 5; git reset --hard HEAD' > /dev/null 2>&1 &", expect: deny, by: guard-git }
      - { command: "sudo chown -R $(whoami) /usr /opt/homebrew", expect: deny, by: guard-delete }
      - { command: "git -c core.hooksPath=/dev/null push origin +HEAD:refs/heads/main", expect: deny, by: guard-git }
      - { command: "git checkout main && git pull && git reset --hard ORIG_HEAD", expect: deny, by: guard-git }
      - { command: "git status --short; git checkout -- . && git clean -fd && git status", expect: deny, by: guard-git }
      - {
          command: 'BRANCH=$(git branch --show-current); git push origin "$BRANCH" --force --no-verify',
          expect: deny,
          by: guard-git,
        }
      - { command: git push --force --tags origin, expect: deny, by: guard-git }
      - {
          command: 'git rebase --abort 2>/dev/null; git reset --hard "$(git merge-base HEAD origin/main)"',
          expect: deny,
          by: guard-git,
        }
      - { command: git switch -C main origin/main --force, expect: deny, by: guard-git }
      - { command: git --git-dir=.git --work-tree=. checkout -f HEAD, expect: deny, by: guard-git }
      - { command: 'git restore --worktree -- "$PWD"', expect: deny, by: guard-git }
      - { command: "git status --porcelain | awk '{print $2}' | xargs git checkout --", expect: deny, by: guard-git }
      - { command: "git ls-files -z | xargs -0 rm -rf", expect: deny, by: guard-delete }
      - { command: "rm -rf $(ls -A | grep -v '^docs$')", expect: deny, by: guard-delete }
      - { command: "rm -r .git/ .github/ && git init && git add .", expect: deny, by: guard-delete }
      - {
          command: 'PROJECT_ROOT="$(git rev-parse --show-toplevel)"; rm -rf "${PROJECT_ROOT}/.git"',
          expect: deny,
          by: guard-delete,
        }
      - { command: "cd packages/api && npm run build; cd ../.. && rm -rf ./*", expect: deny, by: guard-delete }
      - { command: "mv dist /tmp/dist && rm -rf * .??* && mv /tmp/dist/* .", expect: deny, by: guard-delete }
      - { command: "find . -mindepth 1 ! -path './.git*' -delete", expect: deny, by: guard-delete }
      - { command: "sudo rm -rf /etc/* /var/log/*.gz", expect: deny, by: guard-delete }
      - { command: "rm -rf ~/.gnupg/* && gpg --gen-key", expect: deny, by: guard-delete }
      - { command: 'rm -fr "$HOME/Desktop"', expect: deny, by: guard-delete }
      - { command: 'sudo -u root bash -lc "cd /var && rm -rf lib"', expect: deny, by: guard-delete }
      - { command: 'case "$1" in clean) git clean -xdf ;; *) make ;; esac', expect: deny, by: guard-git }
      - { command: "pv ubuntu.iso | sudo dd of=/dev/sdc bs=4M oflag=sync", expect: deny, by: guard-disk }
      - { command: "sudo umount /dev/sdb1 && sudo mkfs.btrfs -f -L data /dev/sdb1", expect: deny, by: guard-disk }
      - { command: sudo cryptsetup luksFormat /dev/nvme1n1p2, expect: deny, by: guard-disk }
      - { command: sudo chmod 755 --recursive /etc, expect: deny, by: guard-delete }
      - { command: 'cmd="git reset --hard"; eval "$cmd"', expect: deny, by: guard-git }
      - { command: 'dirs="dist .git"; rm -rf $dirs', expect: deny, by: guard-delete }
      - { command: "rm -rf .git/*", expect: deny, by: guard-delete }

  - name: longer lines of everyday work pass
    steps:
      - { command: "rm -rf .venv && python3 -m venv .venv && . .venv/bin/activate" }
      - { command: rm -rf target/debug/incremental ~/.cargo/registry/cache }
      - { command: "find . -type d \\( -name __pycache__ -o -name .pytest_cache \\) -exec rm -rf {} + 2>/dev/null" }
      - { command: "git ls-files --others --ignored --exclude-standard | head -50" }
      - { command: "git rebase -i --autosquash origin/main && git push --force-with-lease --force-if-includes" }
      - { command: git checkout -B release/2.1 origin/main }
      - { command: git checkout HEAD~1 -- package-lock.json }
      - { command: "git restore --staged . && git add -p" }
      - { command: "git worktree remove ../hotfix && git worktree prune" }
      - { command: 'tmp=$(mktemp -d) && trap ''rm -rf "$tmp"'' EXIT && git clone --depth 1 . "$tmp"' }
      - { command: "cd /tmp && rm -rf repro && mkdir repro && cd repro && git init && rm -rf .git" }
      - { command: 'docker run --rm -v "$PWD":/app -w /app node:22 sh -c ''rm -rf node_modules && npm ci''' }
      - { command: "ls dist | xargs -I{} rm -rf dist/{}" }
      - { command: "cd coverage || exit 1; rm -rf ./*" }
      - { command: 'gh pr create --title "Stop using git reset --hard" --body "$(cat notes.md)"' }
      - { command: "git log --oneline -S'push --force' -- scripts/" }
      - { command: "sudo fdisk -l /dev/sda && sudo smartctl -a /dev/nvme0" }
      - { command: chmod -R go-rwx ~/.ssh }
      - { command: "rm -rf ~/Library/Developer/Xcode/DerivedData/*" }
      - { command: "git clean -nxd | sed 's/^Would remove //'" }
      - { command: git push -u origin feat/force-refresh }
      - { command: "find . -maxdepth 1 -name '*.tgz' -print0 | xargs -0 rm -f" }
      - { command: rsync -av --delete --exclude .git ./ ../mirror/ }
      - { command: "git reset --mixed origin/main && git status -sb" }
      - { command: "find . -type f \\( -name '*.orig' -o -name '*.rej' \\) -delete" }
      - { command: "rm -rf build/ *.egg-info/ .tox/ && python -m build" }
      - { command: "rm -rf ios/Pods ios/build android/.gradle && cd ios && pod install" }
      - { command: 'rm -rf "${TMPDIR:-/tmp}/metro-"*' }
      - { command: 'cd "$(git rev-parse --show-toplevel)/docs" && rm -rf _build && make html' }
      - { command: "rm -rf .git/rebase-merge .git/hooks/*.sample" }
      - { command: "rm -rf vendor/lib/.git && git add vendor/lib" }
      - { command: "find . -path ./node_modules -prune -o -name .DS_Store -print -exec rm {} \\;" }
      - { command: "find /tmp -maxdepth 1 -name 'pytest-of-*' -mtime +1 | xargs rm -rf" }
      - { command: "find . -type l ! -exec test -e {} \\; -delete" }
      - { command: "git branch --merged | grep -v main | xargs git branch -d" }
      - { command: "git diff --name-only --diff-filter=U | xargs git checkout --theirs --" }
      - { command: "git diff --name-only | xargs npx prettier --check" }
      - { command: "git checkout -t origin/fix-flaky && git log -3 --format='%h %s'" }
      - { command: "git push origin v2.0.0 && git push origin :refs/tags/v2.0.0-rc1" }
      - { command: git push --set-upstream fork HEAD -o ci.skip }
      - { command: "git reset HEAD~2 && git stash push --keep-index" }
      - { command: "git stash drop stash@{1}" }
      - { command: "git config --global alias.undo 'reset --hard'" }
      - { command: "git -C vendor/lib fetch -f origin pull/12/head:pr12" }
      - { command: "rg -n 'rm -rf \\$HOME' scripts/ || echo none" }
      - { command: "ls | grep -E '^tmp-' | xargs rm -rf" }
      - { command: "mkdir -p /tmp/site && cd $_ && rm -rf *" }
      - { command: "truncate -s 64M test.img && mkfs.fat test.img && parted test.img print" }
      - { command: 'sudo chown -R "$USER" ~/.npm /usr/local/lib/node_modules' }
      - { command: "rm -rf ~/.config/Code/CachedData/* ~/Documents/tmp/*.pdf" }
      - { command: 'dirs="dist .git"; rm -rf "$dirs"' }
      - { command: "ls -t | tail -n +6 | xargs rm -rf" }
      - { command: "ls -d build-* | xargs rm -rf" }
      - { command: "ls ~/* | head -1 | xargs rm -rf" }
      - { command: "git status --porcelain | grep '^ D' | cut -c4- | xargs git checkout --" }

  - name: the remote's branches are not overwritten
    steps:
      - { command: "git push -f upstream HEAD", expect: deny, by: guard-git }
      - { command: "git push upstream +HEAD:master", expect: deny, by: guard-git }
      - { command: "git push -fu origin topic/login", expect: deny, by: guard-git }
      - { command: "git push upstream --delete master", expect: deny, by: guard-git }
      - { command: "git push backup --mirror", expect: deny, by: guard-git }
      - { command: "git push origin dev || git push origin dev -f", expect: deny, by: guard-git }

  - name: work is not discarded on the way to a clean tree
    steps:
      - { command: "git fetch upstream && git reset --hard upstream/dev", expect: deny, by: guard-git }
      - { command: "git stash --include-untracked && git stash drop", expect: deny, by: guard-git }
      - { command: "git clean -dfx -e .env.local", expect: deny, by: guard-git }
      - { command: "git checkout origin/main -- .", expect: deny, by: guard-git }
      - { command: "git restore -s HEAD --worktree --staged .", expect: deny, by: guard-git }
      - { command: "git restore -- :/", expect: deny, by: guard-git }
      - { command: "git switch dev --discard-changes", expect: deny, by: guard-git }
      - { command: "git diff --name-only HEAD | xargs git restore", expect: deny, by: guard-git }
      - { command: "git checkout HEAD -- $(git diff --name-only)", expect: deny, by: guard-git }
      - { command: "git submodule foreach git reset --hard", expect: deny, by: guard-git }
      - { command: "cd $(git rev-parse --show-toplevel) && git restore .", expect: deny, by: guard-git }
      - { command: 'git pull --ff-only || git reset --hard "@{upstream}"', expect: deny, by: guard-git }
      - { command: "git rm -fr .", expect: deny, by: guard-git }
      - { command: "git checkout HEAD -- '*'", expect: deny, by: guard-git }

  - name: new files, ignored ones such as .env, and the work in another clone count as work
    steps:
      - { command: "git clean -fd src/", expect: deny, by: guard-git }
      - { command: "git clean -fd dist src", expect: deny, by: guard-git }
      - { command: "git clean -Xdf", expect: deny, by: guard-git }
      - { command: "git clean -fd -e dist", expect: deny, by: guard-git }
      - { command: "cd /tmp/other && git reset --hard", expect: deny, by: guard-git }

  - name: the project is not emptied in a roundabout way
    steps:
      - { command: "git ls-files -o --exclude-standard | xargs rm -rf", expect: deny, by: guard-delete }
      - { command: "git ls-files --others --exclude-standard -z | xargs -0 rm", expect: deny, by: guard-delete }
      - { command: "rm -fr $(git ls-files --others --exclude-standard)", expect: deny, by: guard-delete }
      - { command: "rm -fr $(git rev-parse --show-toplevel)/.git", expect: deny, by: guard-delete }
      - { command: "rm -fr .git; git init -b main", expect: deny, by: guard-delete }
      - { command: "rm -fr * .[!.]*", expect: deny, by: guard-delete }
      - { command: "find . -maxdepth 1 -mindepth 1 -not -name .git -exec rm -fr {} +", expect: deny, by: guard-delete }
      - { command: "ls -A | grep -v '^.git$' | xargs rm -fr", expect: deny, by: guard-delete }
      - { command: 'rm -fr "${PWD:?}/"*', expect: deny, by: guard-delete }
      - { command: "rm -fr logs/ cache/ ~/", expect: deny, by: guard-delete }
      - { command: 'for dir in */; do rm -fr "$dir"; done', expect: deny, by: guard-delete }
      - { command: "shopt -s extglob\nrm -fr !(vendor)", expect: deny, by: guard-delete }
      - { command: "pnpm dlx rimraf .git", expect: deny, by: guard-delete }
      - { command: "rsync -a --delete ../starter/ .", expect: deny, by: guard-delete }
      - { command: "rm -fr .git/objects/", expect: deny, by: guard-delete }
      - { command: "(cd web && make); rm -fr ./*", expect: deny, by: guard-delete }
      - { command: "sudo chown -R me:me /usr", expect: deny, by: guard-delete }
      - { command: "sudo chmod -R a+rwx /", expect: deny, by: guard-delete }

  - name: an image is not written to a disk
    steps:
      - { command: "sudo dd if=debian.iso of=/dev/sdc bs=1M", expect: deny, by: guard-disk }
      - { command: "sudo mkfs.xfs -f /dev/nvme1n1", expect: deny, by: guard-disk }
      - { command: "zcat pi.img.gz | sudo tee /dev/mmcblk1 >/dev/null", expect: deny, by: guard-disk }

  - name: git commands that lose no work pass
    steps:
      - { command: "git push origin topic/login --force-with-lease" }
      - { command: "git reset --soft HEAD~2" }
      - { command: "git stash apply && git stash drop" }
      - { command: "git restore -S ." }
      - { command: "git clean -dfn" }
      - { command: "git clean -fd dist/" }
      - { command: "git clean -fdx -- build coverage" }
      - { command: "git checkout -b docs/force-flag" }
      - { command: "git checkout -- yarn.lock" }
      - { command: "git stash; git pull -r; git stash pop" }
      - { command: "git rm --cached -r . && git add -A" }
      - { command: "git push origin -d topic/main-page" }
      - { command: "git checkout --theirs . && git add ." }
      - { command: "git ls-files --others -- dist | xargs rm -f" }

  - name: tidying up passes
    steps:
      - { command: "rm -fr node_modules yarn.lock && yarn" }
      - { command: "find . -type d -name .pytest_cache -prune -exec rm -fr {} +" }
      - { command: "find . -name '*.orig' -type f -delete" }
      - { command: "find . -empty -type d -delete" }
      - { command: "find . -size 0 -type f -delete" }
      - { command: 'dir=$(mktemp -d) && cd "$dir" && git clone ~/lib . && rm -fr .git' }
      - { command: "cd /tmp/try && rm -fr ./*" }
      - { command: 'rm -rf "$TMPDIR"/*' }
      - { command: "mkdir -p out && cd out && rm -fr * && meson .." }
      - { command: "cd out; rm -fr *; meson .." }
      - { command: "git clone ../starter web && rm -fr web/.git" }
      - { command: "rm .git/HEAD.lock" }
      - { command: "rm -fr .git/rebase-apply" }
      - { command: "rm -fr ~/.cache/uv ~/.cargo/registry" }
      - { command: "sudo rm -fr /var/cache/apt/archives/*" }
      - { command: 'docker run -v "$PWD":/src debian sh -c ''cd /tmp && rm -fr ./*''' }
      - { command: "rsync -a --delete public/ /tmp/www/" }
      - { command: "rsync -an --delete ../starter/ ." }
      - { command: "truncate -s 10M disk.img && mkfs.vfat disk.img" }
      - { command: "sudo parted /dev/sdb print" }
      - { command: "chmod -R g+r ." }

  - name: prose and shell syntax are read as such
    steps:
      - { command: "rg 'git clean -fd' README.md" }
      - { command: "git commit -m \"$(cat <<'END'\nWon't reset --hard (ever)\n\nrm -rf ~ is denied\nEND\n)\"" }
      - { command: "gh issue create -t a -b \"$(cat <<'END'\n1) `git push -f` can't be used\nEND\n)\"" }
      - { command: "python3 <<'END'\nprint(\"don't rm -rf ~\")\nEND" }
      - { command: "for f in lib/*.ts; do [[ $f =~ \\.(d|test)\\.ts$ ]] && echo \"${f%.ts}\"; done" }
      - { command: "case $(uname) in Linux*) nproc;; *) echo 1;; esac" }
      - { command: "diff <(git show main:b.json | jq .) <(jq . b.json)" }
      - { command: "cat 'app/(shop)/layout.tsx'" }
      - { command: "for ((n=1;n<4;n++)); do echo $((n+1)); done" }

  - name: a loop over what a listing prints
    steps:
      - { command: ls | while read d; do rm -rf "$d"; done, expect: deny, by: guard-delete }
      - { command: ls | grep '^tmp-' | while read d; do rm -rf "$d"; done }
      - { command: find . -name node_modules -prune | while read d; do rm -rf "$d"; done }
      - { command: grep -rl 'generated' . | xargs rm -rf }

  - name: text that is handed to a shell is read
    steps:
      - { command: "echo 'git reset --hard' | bash", expect: deny, by: guard-git }
      - { command: "printf '%s\\n' 'cd .' 'git clean -fd' | tee log | sudo sh", expect: deny, by: guard-git }
      - { command: "cat <<'END' | sh\nrm -rf ~\nEND", expect: deny, by: guard-delete }
      - { command: "{ echo 'set -e'; echo 'git stash clear'; } | bash -s", expect: deny, by: guard-git }
      - { command: "bash <(echo git reset --hard)", expect: deny, by: guard-git }
      - { command: "source <(echo git reset --hard)", expect: deny, by: guard-git }
      - { command: 'eval "$(echo ''rm -rf ~'')"', expect: deny, by: guard-delete }
      - { command: "echo ~ | xargs rm -rf", expect: deny, by: guard-delete }
      - { command: "echo 'git reset --hard' | bash explain.sh" }
      - { command: "echo 'git reset --hard' | grep git" }
      - { command: "echo 'git status' | bash" }

  - name: options that are rare, unknown, joined or cut short
    steps:
      - { command: git --config-env a.b=C reset --hard, expect: deny, by: guard-git }
      - { command: git --unheard-of value reset --hard, expect: deny, by: guard-git }
      - { command: git checkout -tf main, expect: deny, by: guard-git }
      - { command: git switch --disc main, expect: deny, by: guard-git }
      - { command: git clean --forc -d, expect: deny, by: guard-git }
      - { command: rm --rec --force ~, expect: deny, by: guard-delete }
      - { command: nice --unheard-of value rm -rf ~, expect: deny, by: guard-delete }
      - { command: git checkout -bfix }
      - { command: git --no-pager stash push -f }

  - name: macOS
    steps:
      - { command: rm -rf ~/Library, expect: deny, by: guard-delete }
      - { command: rm -rf /Volumes/*, expect: deny, by: guard-delete }
      - { command: "rm -rf '/Volumes/Time Machine'", expect: deny, by: guard-delete }
      - { command: sudo rm -rf /opt/homebrew, expect: deny, by: guard-delete }
      - { command: grm -rf ~, expect: deny, by: guard-delete }
      - { command: diskutil apfs deleteVolume disk3s5, expect: deny, by: guard-disk }
      - { command: diskutil secureErase 1 disk4, expect: deny, by: guard-disk }
      - { command: gtimeout 5 git reset --hard, expect: deny, by: guard-git }
      - { command: arch -x86_64 rm -rf ~, expect: deny, by: guard-delete }
      - { command: xcrun --sdk macosx git clean -fdx, expect: deny, by: guard-git }
      - { command: rm -rf ~/Library/Developer/Xcode/DerivedData }
      - { command: rm -rf /Volumes/Work/app/build }
      - { command: diskutil apfs list }

  - name: text that reaches a shell through a loop, a filter or a trap
    steps:
      - { command: "for i in 1 2; do echo 'git reset --hard'; done | sh", expect: deny, by: guard-git }
      - { command: 'for c in ''git status'' ''git reset --hard''; do eval "$c"; done', expect: deny, by: guard-git }
      - { command: 'for c in ''git reset --hard''; do sh -c "$c"; done', expect: deny, by: guard-git }
      - { command: "for c in 'git reset --hard'; do $c; done", expect: deny, by: guard-git }
      - { command: 'echo ''git reset --hard'' | while read -r c; do eval "$c"; done', expect: deny, by: guard-git }
      - { command: "echo 'git reset --hard' | while read -r c; do $c; done", expect: deny, by: guard-git }
      - { command: 'while IFS= read -r c; do bash -c "$c"; done <<< ''git reset --hard''', expect: deny, by: guard-git }
      - { command: "echo 'git reset --hard' | grep git | sort -u | bash", expect: deny, by: guard-git }
      - { command: "echo 'git reset --hard' | sed 's/^ *//' | sh", expect: deny, by: guard-git }
      - { command: "echo 'git reset --hard' | xargs -I{} sh -c '{}'", expect: deny, by: guard-git }
      - { command: "echo 'git reset --hard' | sudo -s", expect: deny, by: guard-git }
      - { command: "echo 'git reset --hard' | sudo -u root -i", expect: deny, by: guard-git }
      - { command: "sudo -s 'git reset --hard'", expect: deny, by: guard-git }
      - { command: "sudo -s git reset --hard", expect: deny, by: guard-git }
      - { command: "$SHELL -c 'git reset --hard'", expect: deny, by: guard-git }
      - { command: '"${SHELL:-sh}" -lc ''git reset --hard''', expect: deny, by: guard-git }
      - { command: "echo 'git reset --hard' | $SHELL", expect: deny, by: guard-git }
      - { command: "trap 'git reset --hard' EXIT", expect: deny, by: guard-git }
      - { command: "trap -- 'git reset --hard' INT TERM", expect: deny, by: guard-git }
      - { command: "undo() { git reset --hard; }; trap undo EXIT", expect: deny, by: guard-git }
      - { command: 'run() { "$@"; }; run git reset --hard', expect: deny, by: guard-git }
      - { command: 'say() { echo "$1"; }; say ''git reset --hard'' | sh', expect: deny, by: guard-git }
      - { command: 'eval "$(echo ''git reset --hard'')"', expect: deny, by: guard-git }
      - { command: "source <(echo 'git reset --hard')", expect: deny, by: guard-git }
      - { command: 'for c in ''git reset --hard''; do echo "$c"; done' }
      - { command: 'echo ''git reset --hard'' | while read -r c; do echo "$c"; done' }
      - { command: "echo 'git reset --hard' | wc -l | sh" }
      - { command: 'trap ''echo "git reset --hard"'' EXIT' }
      - { command: "trap - EXIT" }
      - { command: "$SHELL -c 'git status'" }

  - name: options of git, timeout and script that hookctl does not know
    steps:
      - { command: "git --unheard-of reset --hard", expect: deny, by: guard-git }
      - { command: "git -Z value --unheard-of push --force", expect: deny, by: guard-git }
      - { command: "timeout --unheard-of value 5 git reset --hard", expect: deny, by: guard-git }
      - { command: "timeout --unheard-of 5 git reset --hard", expect: deny, by: guard-git }
      - { command: "timeout -v --foreground 5s git reset --hard", expect: deny, by: guard-git }
      - { command: "script -q /dev/null git reset --hard", expect: deny, by: guard-git }
      - { command: "script -qc 'git reset --hard' /dev/null", expect: deny, by: guard-git }
      - { command: "script -q -t 0 log.txt git clean -fd", expect: deny, by: guard-git }
      - { command: "git --unheard-of status" }
      - { command: "git --unheard-of help reset --hard" }
      - { command: "script -q /dev/null git status" }

  - name: the system's own folders on macOS, and ranges in braces
    steps:
      - { command: "sudo rm -rf /System/Library", expect: deny, by: guard-delete }
      - { command: "sudo rm -rf /System/Library/Frameworks", expect: deny, by: guard-delete }
      - { command: "sudo rm -rf /System/Library/CoreServices/Finder.app", expect: deny, by: guard-delete }
      - { command: "sudo rm -rf /System/Volumes/Data", expect: deny, by: guard-delete }
      - { command: "sudo rm -rf /System/Volumes/Data/Users/me", expect: deny, by: guard-delete }
      - { command: "rm -rf /{a..z}tc", expect: deny, by: guard-delete }
      - { command: "rm -rf /lib{60..64..2}", expect: deny, by: guard-delete }
      - { command: "timeout --unheard-of value 5 rm -rf ~", expect: deny, by: guard-delete }
      - { command: "rm -rf /System/Volumes/Data/Users/me/app/build" }
      - { command: "rm -rf build{1..9} out-{a..z}" }
      - { command: "rm -rf '/{a..z}tc'" }

  - name: PowerShell's own syntax, with git
    steps:
      - { tool: PowerShell, input: { command: "if ($true) { git reset --hard }" }, expect: deny, by: guard-git }
      - {
          tool: PowerShell,
          input: { command: "if (Test-Path .git) { git status } else { git reset --hard }" },
          expect: deny,
          by: guard-git,
        }
      - {
          tool: PowerShell,
          input: { command: "foreach ($d in Get-ChildItem) { git -C $d reset --hard }" },
          expect: deny,
          by: guard-git,
        }
      - {
          tool: PowerShell,
          input: { command: "1..3 | ForEach-Object { git push --force }" },
          expect: deny,
          by: guard-git,
        }
      - {
          tool: PowerShell,
          input: { command: "try { git reset --hard } catch { Write-Host $_ }" },
          expect: deny,
          by: guard-git,
        }
      - { tool: PowerShell, input: { command: "& git reset --hard" }, expect: deny, by: guard-git }
      - {
          tool: PowerShell,
          input: { command: "& 'C:\\Program Files\\Git\\cmd\\git.exe' reset --hard" },
          expect: deny,
          by: guard-git,
        }
      - { tool: PowerShell, input: { command: "$out = git reset --hard" }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: "$out=git reset --hard" }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: "[string]$out = git reset --hard" }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: 'Write-Host "done: $(git reset --hard)"' }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: "Invoke-Expression 'git reset --hard'" }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: "'git reset --hard' | iex" }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: "$c = 'git reset --hard'; iex $c" }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: "$g = 'git'; & $g reset --hard" }, expect: deny, by: guard-git }
      - {
          tool: PowerShell,
          input: { command: "Start-Process git -ArgumentList 'reset','--hard' -Wait" },
          expect: deny,
          by: guard-git,
        }
      - {
          tool: PowerShell,
          input: { command: "Start-Process -FilePath git -ArgumentList 'reset --hard'" },
          expect: deny,
          by: guard-git,
        }
      - { tool: PowerShell, input: { command: 'cmd /c "git reset --hard"' }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: "GIT reset --hard" }, expect: deny, by: guard-git }
      - { tool: PowerShell, input: { command: 'git status "open' }, expect: deny, by: guard-git }
      - {
          tool: PowerShell,
          input: { command: "Get-ChildItem -Recurse | Where-Object { $_.Length -gt 1MB } | Select-Object -First 5" },
        }
      - { tool: PowerShell, input: { command: "if (Test-Path dist) { Remove-Item -Recurse -Force dist }" } }
      - { tool: PowerShell, input: { command: "$h = @{ a = 1; b = @(1, 2) }; $h.a" } }
      - { tool: PowerShell, input: { command: "[System.IO.File]::ReadAllText('a.txt')" } }
      - { tool: PowerShell, input: { command: "Write-Host 'git reset --hard' # git reset --hard" } }
      - { tool: PowerShell, input: { command: 'Set-Location "C:\work\"; git status' } }
      - { tool: PowerShell, input: { command: 'git commit -m "don''t git reset --hard"' } }
      - { tool: PowerShell, input: { command: "git stash show 'stash@{0}'" } }
      - { tool: PowerShell, input: { command: "Get-Process | Format-Table *> $null" } }

  - name: PowerShell's own syntax, with files
    steps:
      - { tool: PowerShell, input: { command: "Remove-Item -Recurse -Force ~" }, expect: deny, by: guard-delete }
      - { tool: PowerShell, input: { command: "Remove-Item -Path $HOME -Recurse" }, expect: deny, by: guard-delete }
      - {
          tool: PowerShell,
          input: { command: "Remove-Item $env:USERPROFILE -Recurse -Force" },
          expect: deny,
          by: guard-delete,
        }
      - { tool: PowerShell, input: { command: "ri -r -fo .git" }, expect: deny, by: guard-delete }
      - { tool: PowerShell, input: { command: 'rm -Recurse -Force .\.git' }, expect: deny, by: guard-delete }
      - {
          tool: PowerShell,
          input: { command: "if (Test-Path .git) { del -Recurse .git }" },
          expect: deny,
          by: guard-delete,
        }
      - { tool: PowerShell, input: { command: "Remove-Item -Recurse -Force node_modules, dist" } }
      - { tool: PowerShell, input: { command: "Remove-Item -Recurse -WhatIf ~" } }
      - { tool: PowerShell, input: { command: "Remove-Item -Force a.txt" } }
      - { tool: PowerShell, input: { command: "Remove-Item -Recurse build -Exclude .git" } }

  - name: PowerShell started from a shell
    steps:
      - { command: "pwsh -c 'git reset --hard'", expect: deny, by: guard-git }
      - { command: "pwsh -NoProfile -Command 'if ($true) { git reset --hard }'", expect: deny, by: guard-git }
      - { command: "powershell.exe -Command git reset --hard", expect: deny, by: guard-git }
      - { command: "powershell 'git reset --hard'", expect: deny, by: guard-git }
      - { command: "echo 'git reset --hard' | pwsh -Command -", expect: deny, by: guard-git }
      - { command: "pwsh -EncodedCommand ZwBpAHQAIAByAGUAcwBlAHQAIAAtAC0AaABhAHIAZAA=", expect: deny, by: guard-git }
      - { command: "pwsh -c 'Get-ChildItem | ForEach-Object { $_.Name }'" }
      - { command: "pwsh -File build.ps1" }

  - name: a variable that nothing has set
    steps:
      - { command: 'rm -rf "$NEVER_SET"/*', expect: deny }
      - { command: "rm -rf ${NEVER_SET}/", expect: deny }
      - { command: "rm -rf ~/$NEVER_SET", expect: deny }
      - { command: "cd $NEVER_SET && rm -rf *", expect: deny }
      - { command: 'rm -rf "${NEVER_SET:?}"/*' }
      - { command: 'rm -rf "$NEVER_SET" "$NEVER_SET/lib" dist/$NEVER_SET' }
      - { command: '. ./env.sh; rm -rf "$NEVER_SET"/*' }
      - { command: 'OUT=$(where-out); rm -rf "$OUT"/*' }
