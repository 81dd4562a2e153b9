"""Read a course as its authors wrote it: the masters in `solutions/` and the datasets in `data/`."""
