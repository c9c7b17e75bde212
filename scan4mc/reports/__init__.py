"""Pages and figures: the scan report, the plots, and the shell that every page shares."""
