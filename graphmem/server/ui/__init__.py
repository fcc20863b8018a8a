"""The page at /ui, on which people see, mend and erase what is remembered. docs/page.md describes it."""
