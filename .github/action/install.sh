#!/usr/bin/env bash
# Puts ars in $RUNNER_TEMP/ars/bin: the binary of the action's release, or else a build of its sources.
set -euo pipefail
mkdir -p "$RUNNER_TEMP/ars/bin"
cd "$RUNNER_TEMP/ars/bin"
archive=ars-$RUNNER_OS-$RUNNER_ARCH.tar.gz
url=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$archive

if [[ $ACTION_REF == v[0-9]* ]] && curl -fsSL --retry 3 --remote-name-all "$url" "$url.sha256"; then
  # macOS has only shasum, and Git for Windows only sha256sum.
  if command -v shasum > /dev/null; then check=(shasum -a 256); else check=(sha256sum); fi
  "${check[@]}" --check "$archive.sha256"
  tar -xzf "$archive"
  rm "$archive" "$archive.sha256"
  if ./ars --version; then exit; fi
fi

echo "No released binary fits this ref and runner, so ars is built from the action's sources."
cd "$GITHUB_ACTION_PATH"
cargo install --locked --force --path ars-cli --root "$RUNNER_TEMP/ars" --target-dir "$RUNNER_TEMP/ars-build"
