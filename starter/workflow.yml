name: rules
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2  # A pull request is checked out as a merge, whose first parent is its base.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install ruleengine  # By path or URL. The name on PyPI belongs to another project.
        env:
          RULEENGINE_SOURCE: @SOURCE@
        run: |
          case "$RULEENGINE_SOURCE" in
            git+*://* | *://*.whl | *://*.tar.gz) source="$RULEENGINE_SOURCE" ;;
            *://*) source="git+$RULEENGINE_SOURCE" ;;
            *) if [ ! -e "$RULEENGINE_SOURCE" ]; then
                 echo "::error::Set RULEENGINE_SOURCE, a repository variable or in this workflow, to ruleengine's path or git URL."
                 exit 1
               fi
               source="$(realpath -- "$RULEENGINE_SOURCE")" ;;
          esac
          python -m pip install "$source"
      - name: Check the rules, examples and laws
        run: ruleengine check --format github
      - name: Search for failing runs and exploits
        run: |
          for ruleset in rules/*.y*ml; do
            ruleengine audit "$ruleset" --format github
          done
      - name: Say what the change does in play
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          for ruleset in rules/*.y*ml; do
            if git cat-file -e "HEAD^:./$ruleset" 2> /dev/null; then
              ruleengine diff "$ruleset" --against HEAD^ --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
            fi
          done
