"""Names for the array types in signatures."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

if TYPE_CHECKING:
    from scipy.sparse import csr_array as Sparse
else:
    Sparse = Any  # scipy's parts load when first used, which lets the window open a fifth of a second sooner.
