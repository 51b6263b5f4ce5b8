# A short list of ruinous commands, in their usual spellings. It catches mistakes; it is not a sandbox.
# To do without one of these gates, write for example `guard-git: false` under your own `hooks`.
version: 1

hooks:
  guard-delete:
    use: gate
    with:
      block:
        - command: "^rm (.* )?(-[a-zA-Z]*[rR][a-zA-Z]*|--recursive)( |$)"
          # [*] is the star itself, as in `rm -rf ~/*`.
          path:
            - /
            - /[*]
            - /{bin,boot,dev,etc,home,lib,lib64,opt,root,sbin,srv,usr,var,Applications,Library,System,Users}
            - /{bin,boot,dev,etc,home,lib,lib64,opt,root,sbin,srv,usr,var,Applications,Library,System,Users}/[*]
            - "~"
            - ~/{[*],.[*],.ssh,.gnupg,.config}
            - ..
            - ../[*]
            - .
            - "{[*],.[*],.git}"
        - command:
            - ^rm (.* )?--no-preserve-root
            - '^find (/|~/?|\$HOME/?) (-xdev |-type \w |-mindepth 1 )*(-delete|-exec rm )'
            - '^ch(mod|own|grp) (.* )?(-[a-zA-Z]*R[a-zA-Z]*|--recursive) (.* )?/(\*|(bin|boot|etc|home|lib|usr|var)/?)?( |$)'
      reason: >-
        This would wipe out or lock up the system, the home folder, the project or its history.
        Name the exact files that you mean. If it really is needed, ask the user to run it.

  guard-disk:
    use: gate
    with:
      block:
        - { tool: Bash, path: "/dev/{sd,hd,vd,xvd,nvme,mmcblk,md,disk,rdisk,mapper/}*" }
        - command:
            - ^(mkfs(\.\w+)?|mke2fs|mkswap|blkdiscard) (.* )?/dev/
            - ^wipefs (.* )?(-\w*a\w*|--all)( |$)
            - ^diskutil (erase|zeroDisk|partitionDisk)
      reason: This would overwrite a disk. If it really is needed, ask the user to run it.

  guard-git:
    use: gate
    with:
      block:
        command:
          - '^git push(?!.* (--dry-run|-n)( |$)) (.* )?(--force|-[a-z]*f[a-z]*|\+\S+)( |$)'
          - ^git reset (.* )?--hard( |$)
          - "^git clean(?!.* (--dry-run|-[a-zA-Z]*n)) (.* )?(--force|-[a-zA-Z]*f[a-zA-Z]*)( |$)"
          - ^git checkout (.* )?\./?$
          - '^git restore(?! (--staged|-S) (-- )?\./?$) (.* )?\./?$'
          - ^git stash clear$
      reason: >-
        This would destroy uncommitted work, or other people's commits. Use git stash to set changes aside,
        and --force-with-lease to push. If it really is needed, ask the user to run it.
