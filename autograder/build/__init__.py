"""Build a lesson: sample its data, generate its answer keys, and produce the students' files."""
