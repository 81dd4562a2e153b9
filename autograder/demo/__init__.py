"""A simulated class, made from the solution and its known mistakes."""
