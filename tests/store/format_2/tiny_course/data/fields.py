"""Withhold the crop of the new fields."""

WITHHELD = "crop", "part == 'new'"


def perturb(table, rng):
    return table.assign(crop=(3 * table["crop"] + rng.normal(size=len(table))).round(2))
