"""What only the report shows of a validation: its rows, curves and customary tables. It decides nothing."""
