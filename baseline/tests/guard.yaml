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
