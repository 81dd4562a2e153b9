"""Name the quantity that a student computed in place of the one that the answer needs.

Quantities are recognized by value, so the spelling of the code does not matter:

1. `inputs` collects the vectors, tables, fits and residuals in the trace.
2. The generators in `detection.GENERATORS` compute statistics of those. Each yields a `Confusion`: a value that
   students compute by mistake, and the value that they should have computed.
3. `detection` finds the expressions that have such a value, and `substitution` reruns the code with the other value
   there. A finding needs the answer to improve, which rules out coincidences and the steps of another valid method.

To add a quantity, yield its `Confusion` from a generator, and add its message to each i18n catalog.
"""

from ..context import Detector
from .detection import detect_confused_quantity

DETECTORS: tuple[Detector, ...] = (detect_confused_quantity,)
