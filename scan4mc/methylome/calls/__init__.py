"""A lab's own 4mC calls: one parser a format, and what they say about each cytosine of a genome."""
