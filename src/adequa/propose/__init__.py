"""Works out a first study for a workbook. Each choice has its reason, and each doubt is a question."""
