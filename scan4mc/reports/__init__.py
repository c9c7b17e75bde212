"""Pages and figures: the reports of scans, of a lab's calls and of batches, and the plots that they share."""
