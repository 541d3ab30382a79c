"""Each module sets the document in one format."""
