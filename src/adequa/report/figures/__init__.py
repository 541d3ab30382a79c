"""The figures. Each module describes its figures for the document, and says how to draw them."""
