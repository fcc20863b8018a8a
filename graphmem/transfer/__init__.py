"""Moving memories in and out: graphmem's own export, and the files of other programs."""
