# Defaults for every study in config/studies. Any study key may stand here, and a study's own value wins.
formats: [html, pdf, docx]  # also: latex, xlsx, figures, bundle
