"""The skills in the Library tab, and their cards."""
