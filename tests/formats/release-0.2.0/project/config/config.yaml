formats: [html]
