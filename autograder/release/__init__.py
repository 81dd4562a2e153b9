"""Release an assignment as three zips: for students, for Gradescope and otter, and the solutions for afterwards."""
