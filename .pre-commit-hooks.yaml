- id: maxent-sym
  name: check derivations
  description: Fail on a false or malformed step in a Markdown, LaTeX or notebook file.
  entry: maxent-sym check --allow-empty
  language: python
  types_or: [markdown, tex, jupyter]
  require_serial: true
