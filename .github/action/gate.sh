#!/usr/bin/env bash
# Scans the baseline and the target, writes the reports, and exits as the gate does.
# action.yml sets the variables. It must run under the bash 3.2 of macOS.
set -euo pipefail
scan=("$RUNNER_TEMP/ars/bin/ars" scan ${PAGES:+"--pages=$PAGES"} ${PUBLIC_URL:+"--public-url=$PUBLIC_URL"})
while read -r argument; do
  if [[ $argument ]]; then scan+=("$argument"); fi
done <<< "${ARGS//$'\r'/}"

work=$(mktemp -d "$RUNNER_TEMP/ars-run.XXXXXX")
mkdir -p -- "$REPORTS"
rm -f -- "$REPORTS"/ars.{json,md,html,sarif,xml}

# The reports quote the site, and the runner obeys any line of the log that looks like a command.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$pause"

if [[ $BASELINE && $BASELINE != *.json ]]; then
  # A gate in ars.toml may fail the base too. Only its scorecard counts here.
  "${scan[@]}" "--save=json=$work/base.json" -- "$BASELINE" > /dev/null 2> "$work/base.log" || true
  BASELINE=$work/base.json
  if [[ ! -s $BASELINE ]]; then
    cat "$work/base.log"
    printf '::%s::\n::error title=ars::The baseline could not be scanned. The log says why.\n' "$pause"
    exit 3
  fi
fi

status=0
"${scan[@]}" ${BASELINE:+"--baseline=$BASELINE"} ${MIN_SCORE:+"--min-score=$MIN_SCORE"} \
  ${FAIL_ON:+"--fail-on=$FAIL_ON"} "--save=github=$work/annotations" \
  "--save=json=$REPORTS/ars.json" "--save=markdown=$REPORTS/ars.md" "--save=html=$REPORTS/ars.html" \
  "--save=sarif=$REPORTS/ars.sarif" "--save=junit=$REPORTS/ars.xml" -- "$TARGET" 2>&1 || status=$?

echo "::$pause::"
if [[ -f $work/annotations ]]; then cat "$work/annotations"; fi
if [[ -f $REPORTS/ars.md ]]; then cat -- "$REPORTS/ars.md" >> "$GITHUB_STEP_SUMMARY"; fi
exit "$status"
