"""The design behind the settings, and the models that suit it."""
