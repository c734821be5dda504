name: ars
description: Check that a site stays readable for AI agents, and fail a pull request that breaks it

inputs:
  target:
    description: The folder of the built site, or a URL
    required: true
  baseline:
    description: What to compare it with. A folder or a URL is scanned in the same way; a .json file is a stored scorecard
    default: ""
  pages:
    description: How many pages to read, or all. Leave it empty to read only the homepage
    default: all
  min-score:
    description: Fail if the score is lower
    default: ""
  fail-on:
    description: Fail on any page finding that is this grave, fail or warn
    default: ""
  public-url:
    description: The address at which the site is published, if its canonical links and sitemap do not say
    default: ""
  args:
    description: Further arguments for both scans, one on each line, as in --rubric=3.3
    default: ""
  reports:
    description: The folder that gets ars.json, ars.md, ars.html, ars.sarif and ars.xml
    default: ars-reports

runs:
  using: composite
  steps:
    - id: sources
      name: Identify this version of ars
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.* ars-* -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "key=ars-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$hash" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/ars
        key: ${{ steps.sources.outputs.key }}
    - name: Install ars
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
    # It is saved before the gate, which may fail the job.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/ars
        key: ${{ steps.sources.outputs.key }}
    - name: Scan and gate
      shell: bash
      # Inputs reach the shell only as variables, so it never parses them.
      env:
        TARGET: ${{ inputs.target }}
        BASELINE: ${{ inputs.baseline }}
        PAGES: ${{ inputs.pages }}
        MIN_SCORE: ${{ inputs.min-score }}
        FAIL_ON: ${{ inputs.fail-on }}
        PUBLIC_URL: ${{ inputs.public-url }}
        ARGS: ${{ inputs.args }}
        REPORTS: ${{ inputs.reports }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/gate.sh"
