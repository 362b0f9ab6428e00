"""Times error-parity's fit alone, in its own environment: `cuts_error_parity.py ARRAYS GAP`."""

import json
import sys
import time

import numpy as np
from error_parity import RelaxedThresholdOptimizer


def main(path: str, gap: float) -> None:
    arrays = np.load(path)
    scores, labels, groups = arrays["scores"], arrays["labels"], arrays["groups"]
    for _ in range(2):  # the first fit warms it up, as the other contenders are
        start = time.perf_counter()
        optimizer = RelaxedThresholdOptimizer(
            predictor=lambda features: features, constraint="demographic_parity", tolerance=gap
        )
        optimizer.fit(X=scores, y=labels, group=groups, y_scores=scores)
        seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "accuracy": 1 - optimizer.cost()}))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
