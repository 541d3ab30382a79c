"""What the workflow needs: the project folder, the stages on files, and delivery."""
