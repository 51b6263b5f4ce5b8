# A short list of ruinous commands, in their usual spellings. It catches mistakes; it is not a sandbox.
# To do without one of these gates, write for example `guard-git: false` under your own `hooks`.
version: 3

hooks:
  guard-delete:
    use: gate
    with:
      block:
        - command:
            - "^rm (.* )?(-[a-zA-Z]*[rR][a-zA-Z]*|--r[a-z]*)( |$)"
            - "^(find|rimraf) "
            - ^xargs (.* )?rm( |$)
            - ^rsync (.* )?--delete
          # [*] is the star itself, as in `rm -rf ~/*`. To delete a folder above one of these counts too.
          path:
            - /
            - /[*]
            - /{bin,boot,dev,etc,home,lib,lib64,opt,root,sbin,srv,usr,var,private,Applications,Library,System,Users,Volumes}
            - /{bin,boot,dev,etc,home,lib,lib64,opt,root,sbin,srv,usr,var,private,Applications,Library,System,Users,Volumes}/[*]
            - /{usr/bin,usr/lib,usr/local,var/lib,opt/homebrew,opt/local,private/etc,private/var}
            - /{usr/bin,usr/lib,usr/local,var/lib,opt/homebrew,opt/local,private/etc,private/var}/[*]
            - /System/{Applications,Cryptexes,Developer,DriverKit,iOSSupport,Library}/**
            - /System/{Volumes,Volumes/*}
            - /System/{Volumes,Volumes/*}/[*]
            - /System/Volumes/Data/{private,opt,usr,Applications,Library,Users,Users/*,Volumes,Volumes/*}
            - /System/Volumes/Data/{private,opt,usr,Applications,Library,Users,Users/*,Volumes,Volumes/*}/[*]
            - /{Users,Volumes}/*
            - /{Users,Volumes}/*/[*]
            - "~"
            - ~/{[*],.[*],.ssh,.gnupg,.config,Desktop,Documents,Library,Movies,Music,Pictures}
            - ~/{.ssh,.gnupg,.config,Desktop,Documents,Library,Movies,Music,Pictures}/[*]
            - ..
            - ../[*]
            - .
            - "{[*],.[*],.git,.git/[*],.git/objects,.git/objects/[*]}"
            # On Windows, a path that begins with a slash is on any drive. PowerShell's and cmd's commands count as `rm`.
            - /{Windows,Windows/System32,Program Files,Program Files ?x86?,ProgramData}
            - /{Windows,Windows/System32,Program Files,Program Files ?x86?,ProgramData}/[*]
            - ~/{AppData,AppData/Local,AppData/Roaming,OneDrive,OneDrive/Desktop,OneDrive/Documents}
            - ~/{AppData,AppData/Local,AppData/Roaming,OneDrive,OneDrive/Desktop,OneDrive/Documents}/[*]
        - command:
            - "^(takeown(?=.* /[rR]( |$))|icacls(?=.* /[tT]( |$))(?=.* /(grant|deny|reset|remove|setowner))).* [a-zA-Z]:/([wW]indows(/[sS]ystem32)?|[uU]sers)?/?( |$)"
            - "^(Remove-Item(?!.* -WhatIf)|reg delete)(?= ).* (HKLM|HKCU|hklm|hkcu):?(/(SOFTWARE|SYSTEM|[sS]oftware|[sS]ystem))?/?( |$)"
            - ^rm (.* )?--no-preserve-root
            - '^ch(mod|own|grp)(?=.* (-[a-zA-Z]*R[a-zA-Z]*|--recursive)( |$)).* (~/?|/(\*|(bin|boot|etc|home|lib|sbin|usr|var|Applications|Library|System|Users|Volumes)(/\*?)?)?)( |$)'
      reason: >-
        This would wipe out or lock up the system, the home folder, the project or its history.
        Name the exact files that you mean. If it really is needed, ask the user to run it.

  guard-disk:
    use: gate
    with:
      block:
        - { tool: Bash, path: "/dev/{sd,hd,vd,xvd,nvme,mmcblk,md,disk,rdisk,mapper/}*" }
        - command:
            - ^(mkfs(\.\w+)?|newfs_\w+|mke2fs|mkswap|blkdiscard) (.* )?/dev/
            - ^wipefs (.* )?(-\w*a\w*|--all)( |$)
            - ^sgdisk (.* )?(--zap(-all)?|--clear|-[zZo])( |$)
            - ^parted (.* )?/dev/.* (mklabel|mktable|rm)( |$)
            - ^cryptsetup (.* )?(luksFormat|luksErase|erase) (.* )?/dev/
            - ^diskutil (quiet )?((ap|apfs|APFS|cs|coreStorage|ar|appleRAID) )?([eE]rase|[dD]elete(?!Snapshot)|secureErase|zeroDisk|randomDisk|partitionDisk|reformat)
            - ^asr (.* )?--?erase
            - ^(Format-Volume|Clear-Disk|Remove-Partition)(?!.* -WhatIf( |$))( |$)
            - "^format (.* )?[a-zA-Z]:( |$)"
            - ^vssadmin [dD]elete
        - { command: ^diskpart, input: { command: { matches: '\b([cC]lean|CLEAN|[fF]ormat|[dD]elete)\b' } } }
      reason: This would overwrite a disk. If it really is needed, ask the user to run it.

  guard-git:
    use: gate
    with:
      block:
        # Each (?=.* X) asks for a word, and each (?!.* X) rules one out, wherever it stands. Git takes the start of a long option.
        - command:
            - '^git push(?!.* (--dry-run|-[a-z]*n[a-z]*)( |$))(?=.* (--force|--mirror|-[a-z]*f[a-z]*|\+\S+)( |$))'
            - "^git push(?!.* (--dry-run|-n)( |$))((?=.* (--delete|-d) ).* |.* :)(main|master)( |$)"
            - "^git reset(?=.* --h(a|ar|ard)?( |$))"
            # To clean only folders of build output loses no work.
            - "^git clean(?!.* (--dry-run|-[dfiqxX]*n))(?!( -[dfqxX]+| --force| --)+( ([.]/)?(dist|build|out|target|coverage|node_modules|[.]next)/?)+$)(?=.* (--f[orce]*|-[a-zA-Z]*f[a-zA-Z]*)( |$))"
            - "^git (checkout|switch|checkout-index)(?= )(?=.* (--f(o|or|orc|orce)?|--disc[a-z-]*|-[adlmnqtu]*f[a-zA-Z]*)( |$))"
            - '^git checkout(?= )(?!.* (--ours|--theirs|--patch|-p)( |$))(?=.* (\.\.?/?|(\./)?\*|:/)( |$))'
            - '^git restore(?!.* (--ours|--theirs|--patch|-p)( |$))((?!.* (--staged|-S)( |$))|(?=.* (--worktree|-S?W)))(?=.* (\.\.?/?|(\./)?\*|:/)( |$))'
            - '^git rm(?!.* (--cached|--dry-run|-n)( |$))(?=.* (--force|-r?fr?)( |$))(?=.* (\./?|\*)( |$))'
            - "^git read-tree(?=.* --reset)(?=.* -u( |$))"
            - "^git reflog expire(?=.* --expire(-unreachable)?=(now|all))"
            - ^git stash clear$
        # To drop a stash as soon as it is made discards the work. To drop one that has been applied does not.
        - command: ^git stash drop
          input:
            {
              command:
                { matches: 'git stash( (push|save|-[\w-]+))* *(&&|;|\n)\s*git stash drop( -q| --quiet)? *($|[;&\n])' },
            }
      reason: >-
        This would destroy uncommitted work, or other people's commits. Use git stash to set changes aside,
        and --force-with-lease to push. If it really is needed, ask the user to run it.
