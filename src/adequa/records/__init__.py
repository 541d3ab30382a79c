"""The plain records that the stages hand each other."""
