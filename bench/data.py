"""The benchmark's datasets: seeded, and cached under build/bench."""

import gzip
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / "build" / "bench"
ADULT = ROOT.parent / "shared" / "data" / "adult.data"
ADULT_COLUMNS = (
    "age,workclass,fnlwgt,education,education_num,marital_status,occupation,relationship,race,"
    "sex,capital_gain,capital_loss,hours_per_week,country,income"
)
BLOCK = 1_000_000  # larger files repeat a block of this many rows

Maker = Callable[[int, np.random.Generator], Any]


def real_adult() -> Any:
    if not ADULT.exists():
        raise SystemExit(f"the benchmark needs UCI's adult.data at {ADULT}")
    text = ADULT.read_text().replace(", ", ",").strip()
    return pl.read_csv(f"{ADULT_COLUMNS}\n{text}".encode())


def adult(rows: int, rng: np.random.Generator) -> Any:
    real = real_adult()
    return real[rng.integers(len(real), size=rows)]


def adult_like(rows: int, rng: np.random.Generator) -> Any:
    """Adult with its numbers jittered, so that rows are not duplicates."""
    return adult(rows, rng).with_columns(
        fnlwgt=pl.col("fnlwgt") + rng.integers(5000, size=rows),
        age=pl.col("age") + rng.integers(3, size=rows),
    )


def _pick(values: list[str], rows: int, rng: np.random.Generator) -> Any:
    return pl.Series(values).gather(rng.integers(len(values), size=rows))


def narrow(rows: int, rng: np.random.Generator) -> Any:
    return pl.DataFrame(
        {
            "sex": _pick(["F", "M"], rows, rng),
            "age": rng.integers(18, 80, size=rows),
            "income": _pick(["y", "n", "n"], rows, rng),
        }
    )


def wide(rows: int, rng: np.random.Generator) -> Any:
    filler = pl.DataFrame({f"x{i}": rng.integers(30, size=rows, dtype=np.int8) for i in range(297)})
    return pl.DataFrame([*filler[:, :150], *narrow(rows, rng), *filler[:, 150:]])


def long_text(rows: int, rng: np.random.Generator) -> Any:
    words = ["the", "claim", "was", "reviewed,", "and", 'marked "urgent"', "by\nstaff", "later"]
    notes = [" ".join(rng.choice(words, size=rng.integers(10, 70))) for _ in range(5000)]
    return narrow(rows, rng).insert_column(1, _pick(notes, rows, rng).alias("notes"))


def _named(names: list[str]) -> Maker:
    return lambda rows, rng: narrow(rows, rng).with_columns(sex=_pick(names, rows, rng))


long_names = _named([f"Self-described category of respondent {i:02}" for i in range(12)])
non_ascii = _named(["Žena", "Muž", "女性", "男性", "Другое", "Ελληνικά", "não-binário", "غير محدد"])


def many_strata(rows: int, rng: np.random.Generator) -> Any:
    return narrow(rows, rng).with_columns(age=rng.integers(50_000, size=rows))


def scored(rows: int, rng: np.random.Generator) -> Any:
    """Adult with 17-digit scores, weights, and a quantity with its prediction."""
    amount = rng.normal(50_000, 12_000, size=rows).round(2)
    return adult(rows, rng).with_columns(
        score=rng.random(rows),
        weight=rng.gamma(4, 0.25, size=rows).round(4),
        amount=amount,
        estimate=(amount + rng.normal(0, 3000, size=rows)).round(2),
    )


def rivals(rows: int, rng: np.random.Generator) -> Any:
    """Adult with five models, each as a six-digit score and as a prediction."""
    table = adult(rows, rng)
    merit = (table["income"] == ">50K").to_numpy() + rng.normal(-0.8, 0.7, size=rows)
    for i in range(5):
        score = 1 / (1 + np.exp(-2 * (merit + rng.normal(0, 0.3, size=rows))))
        columns = {f"score{i}": score.round(6), f"prediction{i}": (score >= 0.5).astype(int)}
        table = table.with_columns(**columns)
    return table


def numeric(columns: int) -> Maker:
    def make(rows: int, rng: np.random.Generator) -> Any:
        label = (rng.random(rows) < 0.2).astype(int)
        values = rng.normal(size=(rows, columns)) + label[:, None] * 0.5
        return pl.DataFrame(values.round(6), [f"x{i}" for i in range(columns)]).with_columns(
            y=label
        )

    return make


def csv(name: str, maker: Maker, rows: int, spaced: bool = False, **dialect: Any) -> Path:
    path = CACHE / f"{name}-{rows}.csv"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        text = maker(min(rows, BLOCK), np.random.default_rng(1)).write_csv(**dialect).encode()
        header, body = (text.replace(b",", b", ") if spaced else text).split(b"\n", 1)
        with open(path.with_suffix(".part"), "wb") as file:
            file.write(header + b"\n")
            for _ in range(max(1, rows // BLOCK)):
                file.write(body)
        path.with_suffix(".part").rename(path)
    return path


def compressed(source: Path, extension: str) -> Path:
    path = source.with_suffix(f".csv.{extension}")
    if not path.exists() and extension == "gz":
        with open(source, "rb") as plain, gzip.open(path, "wb", compresslevel=6) as packed:
            shutil.copyfileobj(plain, packed)
    elif not path.exists():
        subprocess.run(["zstd", "-q", source, "-o", path], check=True)
    return path


def small_files(rows: int, count: int = 1000) -> list[Path]:
    folder = CACHE / f"parts-{rows}"
    paths = [folder / f"{i:04}.csv" for i in range(count)]
    if not paths[-1].exists():
        folder.mkdir(parents=True, exist_ok=True)
        frame = adult(rows, np.random.default_rng(1))
        for path, part in zip(paths, frame.iter_slices(rows // count), strict=True):
            part.write_csv(path)
    return paths


def parquet(rows: int) -> Path:
    path = CACHE / f"adult-{rows}.parquet"
    if not path.exists():
        pl.read_csv(csv("adult", adult, rows)).to_pandas().to_parquet(path)
    return path
