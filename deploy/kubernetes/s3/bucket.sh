#!/bin/sh
# Copies folders to and from the folders of the same name in $BUCKET, an rclone path.
#   bucket.sh pull|push|follow FOLDER...
set -eu

copy() { rclone sync --exclude '.draft-*/**' --exclude /.pulled "$1" "$2"; }

# The small files that say which versions are served.
marks() { rclone lsf --format ph --include '/{ACTIVE,LABELS,LAST}' "$1" | sort; }

pull() {
  mkdir -p "$1"
  copy "$BUCKET/${1##*/}" "$1"
  marks "$1" >"$1/.pulled"
  # A version's folder that looks new would be spared by pruning.
  find "$1" -mindepth 1 -maxdepth 1 -type d -exec touch -t 200001010000 {} +
}

push() {
  pulled=$(cat "$1/.pulled")
  if [ "$(marks "$BUCKET/${1##*/}")" != "$pulled" ]; then
    echo "bucket.sh: the bucket changed since the pull, as in a rollback; nothing was sent" >&2
    exit 1
  fi
  copy "$1" "$BUCKET/${1##*/}"
}

action=$1
shift
case $action in
  pull) for folder; do pull "${folder%/}"; done ;;
  push) for folder; do push "${folder%/}"; done ;;
  follow)
    trap exit TERM
    while :; do
      for folder; do copy "$BUCKET/${folder##*/}" "$folder" || true; done
      sleep "${FOLLOW_SECONDS:-10}"
    done
    ;;
  *) echo "usage: bucket.sh pull|push|follow FOLDER..." >&2 && exit 2 ;;
esac
