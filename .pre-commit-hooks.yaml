- id: graphc
  name: graphc
  description: Checks the specs, and that their generated modules are up to date.
  # The project's own graphc, which is the one that wrote the modules. Git sets GIT_INDEX_FILE during a commit, so
  # `pre-commit run --all-files` reads the work tree.
  entry: sh -c 'exec node_modules/.bin/graphc build --check ${GIT_INDEX_FILE:+--staged} "$@"' graphc
  language: system
  # A changed helper or a deleted spec counts too, and the cache makes any other commit quick.
  pass_filenames: false
  always_run: true
  # With no stages it would also run after a checkout, and again for the commit's message. These names came in 3.2.
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: graphc-audit
  name: graphc audit
  description: Checks LangGraph.js source. Give it `args`, such as `[--baseline, graphc-baseline.json]`.
  entry: node_modules/.bin/graphc audit
  language: system
  # A changed helper can break a graph in another file.
  pass_filenames: false
  files: \.([cm]?[jt]sx?|json)$
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
