"""Reading a lab's own calls, in any maker's format, into a state for each C and each A of a genome."""
