"""A study's results as sentences, a page and a spreadsheet."""
