# A GitHub Actions workflow that gates pull requests on the training data. Copy it to
# .github/workflows/, and set the repository variable EVENHAND_REPOSITORY to Evenhand's git URL.
name: Bias check
on: pull_request

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Build Evenhand
        env:
          REPOSITORY: ${{ vars.EVENHAND_REPOSITORY }}
        run: |
          git clone --depth 1 "$REPOSITORY" "$RUNNER_TEMP/evenhand"
          cd "$RUNNER_TEMP/evenhand" && tools/install-packages build && make
          echo "$PWD/build" >> "$GITHUB_PATH"
      # Any status but 0 fails the job. The policy's "inconclusive" key can settle status 3.
      - run: evenhand check data/train.csv --config audit.json --policy policy.json -o findings.md
      - if: always()
        run: cat findings.md >> "$GITHUB_STEP_SUMMARY"
