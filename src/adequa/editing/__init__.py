"""Shows how a written study reads its tables, corrects it key by key, and saves it."""
