"""Cross-validation on all of TU-Berlin. Arguments: [FEATURES [FOLDS [MODEL...]]]"""

import sys
import time

from harness import peak_memory, tu_berlin_collection

from sketchstudio.models.catalogue import PAPER_MODELS
from sketchstudio.tasks.evaluating import evaluate


def main(features: str = "hog-bof", folds: str = "10", *models: str) -> None:
    started = time.perf_counter()
    with tu_berlin_collection() as collection, peak_memory() as megabytes:
        for run in evaluate(collection, models or PAPER_MODELS, features, folds=int(folds)):
            result = run.evaluation
            notes = {
                name: result.diagnostic(name).round(3).tolist()
                for name in result.reports[0].diagnostics
            }
            print(
                f"{run.model:18} train {result.train_accuracy:.2%}  test {result.test_accuracy:.2%}"
                f" ± {result.test_spread:.2%}  top-5 {result.top_accuracy(5):.2%}"
                f"  mean confidence {result.confidence.mean():.1%}"
                f"  calibration error {result.calibration_error:.1%}  copies {run.copies}"
                f"  {result.seconds:.0f} s  {notes}",
                flush=True,
            )
        print(f"{(time.perf_counter() - started) / 60:.1f} min, {megabytes() / 1000:.1f} GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
