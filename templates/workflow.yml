name: %NAME%

on:
  pull_request:

permissions:
  contents: read

jobs:
  inkproof:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    %DEFAULTS%
    steps:
      # HEAD is the pull request merged into its base branch, so HEAD^1 is that branch.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: %NODE%
          package-manager-cache: false
      %INSTALL%
      %TEST%
      - name: The stream keeps its contract
        if: ${{ !cancelled() }}
        run: %CHECK%
      - name: The contract's version covers its changes
        if: ${{ !cancelled() }}
        run: %COMPAT%
      %REVIEW%
