"""What each column is for: an id, a setting of the experiment, or nothing that a model may use."""
