"""Runs the benchmark: `run.py [SUITE...]`. With no suite it runs all, and updates the docs."""

import os
import sys

# Some machines pin NumPy's BLAS to an old kernel, which would slow the peers.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(variable, None)


def main(chosen: list[str]) -> None:
    import audits
    import cuts
    import frames
    import rebalancing
    import scores
    from publish import publish
    from timing import TABLE_HEAD

    suites = {
        "main": audits.main_job,
        "dialects": audits.dialects,
        "models": audits.models,
        "shapes": audits.shapes,
        "frames": frames.in_memory,
        "scan": frames.scan,
        "clarify": frames.against_clarify,
        "fairlearn": frames.against_fairlearn,
        "scores": scores.auc,
        "cuts": cuts.group_cuts,
        "rebalancing": rebalancing.rebalancing,
    }
    if set(chosen) - set(suites):
        raise SystemExit(f"the suites are: {', '.join(suites)}")
    print(TABLE_HEAD)
    results = [result for name in chosen or suites for result in suites[name]()]

    sentences: dict[str, str] = {}
    if not chosen or "main" in chosen:
        sentences |= {"memory": audits.memory(), "start": audits.start_up()}
    if not chosen or "models" in chosen:
        sentences["rivals"] = audits.rival_models()
    if not chosen or "scores" in chosen:
        sentences["score memory"] = scores.memory()
    print(*sentences.values(), sep="\n")
    if not chosen:
        publish(results, sentences)


if __name__ == "__main__":
    main(sys.argv[1:])
