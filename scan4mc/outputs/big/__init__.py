"""bigWig and bigBed (Kent et al., 2010), which are one kind of file with two kinds of rows."""
