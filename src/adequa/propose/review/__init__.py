"""Shows how a written study reads its tables, and corrects it key by key."""
