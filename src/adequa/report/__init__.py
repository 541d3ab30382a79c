"""Stage 4: from results to one document, and from that to each format."""
