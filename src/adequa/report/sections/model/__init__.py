"""The sections on one model that is printed in full."""
