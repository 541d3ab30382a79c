"""Runs the stages over a project's files. Paths are relative to the project, the working directory."""
