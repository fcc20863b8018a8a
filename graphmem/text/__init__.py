"""Words, stems, dates and kinds of thing: one copy for reading and for search."""
