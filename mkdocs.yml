site_name: manb_ref
site_dir: .site
theme:
  name: material
  font: false  # the site loads nothing from the network
  features: [navigation.footer, navigation.tabs, search.highlight, toc.follow, toc.integrate]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to the dark theme}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to the light theme}
plugins:
  - search: {separator: '[\s\-,:;=()\[\]"/]+|\.(?!\d)'}
  - offline
extra:
  polyfills: [assets/worker-text.js, assets/iframe-worker.js]
extra_css: [assets/site.css]
hooks: [docs/tools/hooks.py]
watch: [manb_ref]
exclude_docs: |
  __pycache__/
  /tools/
  /tables.md
validation: {anchors: warn, omitted_files: warn}
markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - toc: {permalink: true, toc_depth: 3}
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.snippets: {base_path: !relative $config_dir, check_paths: true}
  - pymdownx.superfences
  - pymdownx.arithmatex: {generic: true}
nav:
  - Start: index.md
  - Learn:
      - MANB: manb.md
      - The hybrid: hybrid.md
      - A genome-wide study: study.md
  - Verify:
      - Real libraries: libraries.md
      - Your implementation: verify.md
      - Protocol and JSON: formats.md
  - Look up:
      - Command line: cli.md
      - Input rules and limits: input.md
      - Library: library.md
      - Library reference: reference.md
      - Equations and source: equations.md
      - Departures from the papers: departures.md
  - Evidence:
      - Results: results.md
      - Gaps to the paper: differences.md
  - Project:
      - Changelog: changelog.md
      - Contributing: contributing.md
