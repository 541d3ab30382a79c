"""Which mix? Searches the recommended models, within their data, and prepares them for a calculator."""
