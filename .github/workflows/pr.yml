name: Pull request

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm test
      - run: npm run typecheck && npm run lint && npm run format:check

  list-stacks:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      stacks: ${{ steps.list.outputs.stacks }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: list
        run: echo "stacks=$(jq --null-input --raw-input --compact-output '[inputs]' .ci/stacks)" >> "$GITHUB_OUTPUT"

  stack:
    needs: list-stacks
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        stack: ${{ fromJSON(needs.list-stacks.outputs.stacks) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          # As in .ci/matrix, only Ink 7 and 8 get the newer Node.
          node-version: ${{ (startsWith(matrix.stack, '7') || startsWith(matrix.stack, '8')) && 24 || 20 }}
          cache: npm
      - run: npm ci
      - run: bash .ci/matrix ${{ matrix.stack }}

  runners:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: bash .ci/runners

  contract:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    defaults:
      run:
        shell: bash
    steps:
      # HEAD is the pull request merged into its base branch, so HEAD^1 is that branch as it was merged into.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run build:examples
      - name: The stream keeps its contract
        run: npx inkproof check --format github
      - name: The versions cover the changes
        if: ${{ !cancelled() }}
        run: |
          npx inkproof compat --against HEAD^1 --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          npx inkproof compat --against HEAD^1 --format github
      - name: The reference is up to date
        if: ${{ !cancelled() }}
        run: npx inkproof docs contracts/wizard.contract.yaml --out docs/agent-ndjson-contract.md --check --format github
      - name: The types are up to date
        if: ${{ !cancelled() }}
        run: npx inkproof types contracts/wizard.contract.yaml --out examples/wizard/src/events.generated.ts --check --format github
