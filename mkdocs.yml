site_name: manb_ref
site_dir: .site
use_directory_urls: false
theme: {name: null, custom_dir: docs/theme, locale: en}
plugins: []
hooks: [docs/tools/literate.py]
watch: [manb_ref]
exclude_docs: |
  __pycache__/
  /theme/
  /tools/
validation: {anchors: warn, omitted_files: warn}
markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - toc: {permalink: "#", permalink_title: Link to this section}
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.superfences
  - pymdownx.arithmatex: {generic: true}
nav:
  - Start: index.md
  - Learn:
      - MANB: manb.md
      - The hybrid: hybrid.md
      - A genome-wide study: study.md
  - Verify:
      - Your implementation: verify.md
      - Protocol and JSON: formats.md
  - Look up:
      - Command line: cli.md
      - Library: library.md
      - Library reference: reference.md
      - Input rules and limits: input.md
      - Equation index: equations.md
      - Smaller steps: steps.md
      - Departures: departures.md
      - Other packages: conventions.md
  - Evidence:
      - Results: results.md
      - Gaps to the paper: differences.md
  - Contributing: contributing.md
