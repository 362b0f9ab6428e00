"""smclarify's report functions. Each call becomes a Clarify config, which the library runs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from .. import _native
from .._options import flatten, spell
from .._tables import SeriesList


class StageType(Enum):
    PRE_TRAINING = "pre_training"
    POST_TRAINING = "post_training"


@dataclass
class FacetColumn:
    name: str
    sensitive_values: Sequence[Any] | None = None


class LabelColumn:
    """Earlier releases of smclarify call the column ``data``, and later ones ``series``."""

    def __init__(
        self,
        name: str,
        series: Any = None,
        positive_label_values: Sequence[Any] | None = None,
        *,
        data: Any = None,
    ) -> None:
        if (series is None) == (data is None):
            raise TypeError("give the label's column as either series= or data=")
        self.name = name
        self.series = self.data = data if series is None else series
        self.positive_label_values = positive_label_values


def _config_values(series: Any, values: Sequence[Any]) -> list[Any]:
    """Numbers stay numbers, since Clarify prints 40 and 40.0 differently."""

    def plain(value: Any) -> Any:
        value = value.item() if hasattr(value, "item") else value
        if series.dtype.kind == "b":
            return spell(value).lower() in ("true", "1", "1.0")
        return value if type(value) in (int, float) else spell(value)

    # Only a lone number can be a threshold, and never on a categorical column.
    return [plain(value) for value in values] * (2 if series.dtype.name == "category" else 1)


class _Request:
    """The columns of one call, and a config that refers to them by position."""

    def __init__(self, frame: Any, label: LabelColumn, prediction: LabelColumn | None) -> None:
        values = label.positive_label_values
        if not values:
            raise ValueError("Positive label values or thresholds are empty for Label column")
        if (
            prediction
            and prediction.positive_label_values
            and prediction.positive_label_values != values
        ):
            raise ValueError("the predicted label's positive values must be empty or the label's")
        self._frame = frame
        self._names: list[str] = []
        self._series: list[Any] = []
        self.config: dict[str, Any] = {
            "label": self.add(label.name, label.series),
            "label_values_or_threshold": _config_values(label.series, values),
        }
        if prediction:
            self.config["predicted_label"] = self.add(prediction.name, prediction.series)
            self.config["probability_threshold"] = False  # smclarify cuts no scores

    def add(self, name: object, series: Any) -> int:
        index = self._frame.index
        if series.index is not index and not series.index.equals(index):
            series = series.loc[index]  # pandas matches rows by their index
        self._names.append(str(name))
        self._series.append(series)
        return len(self._series) - 1

    def run(self, part: str, methods: Sequence[str] = ("all",)) -> dict[str, Any]:
        self.config["methods"] = {part: {"methods": list(methods)}}
        options = flatten({"clarify": self.config, "missing": []})
        handle = _native.run("audit", [(b"", SeriesList(self._names, self._series))], options)
        sections = json.loads(_native.render((handle, ""), "clarify"))
        return sections[part if part in sections else f"{part}_metrics"]


def _as_printed(series: Any) -> dict[str, str]:
    """Our spelling of each value to Python's, in order of first appearance."""
    return {spell(value): str(value) for value in series.unique()}


def _by_facet(
    frame: Any, request: _Request, facet: FacetColumn, part: str, methods: Sequence[str] = ("all",)
) -> list[dict[str, Any]]:
    if facet.name not in frame.columns:
        raise ValueError(f"Facet column {facet.name} is not present in the dataset")
    series, values = frame[facet.name], list(facet.sensitive_values or [])
    position = request.add(facet.name, series)
    request.config["facet"] = [
        {"name_or_index": position, "value_or_threshold": _config_values(series, values)}
    ]
    (entries,) = request.run(part, methods)["facets"].values()
    if values:
        (entry,) = entries
        is_interval = entry["value_or_threshold"].startswith("(") and len(values) == 1
        return [
            entry if is_interval else {**entry, "value_or_threshold": ",".join(map(str, values))}
        ]
    by_value = {entry["value_or_threshold"]: entry for entry in entries}
    printed = _as_printed(series).items()
    known = [
        {**by_value.pop(ours), "value_or_threshold": theirs}
        for ours, theirs in printed
        if ours in by_value
    ]
    return known + list(by_value.values())


def _prediction_for(stage: StageType, prediction: LabelColumn | None) -> LabelColumn | None:
    if not isinstance(stage, StageType):
        raise ValueError("stage_type must be a StageType")
    if stage is StageType.POST_TRAINING and not prediction:
        raise ValueError("predicted_label_column has to be provided for Post training metrics")
    return prediction if stage is StageType.POST_TRAINING else None


def bias_report(
    df: Any,
    facet_column: FacetColumn,
    label_column: LabelColumn,
    stage_type: StageType,
    predicted_label_column: LabelColumn | None = None,
    metrics: Sequence[str] = ("all",),
    group_variable: Any = None,
) -> list[dict[str, Any]]:
    """One entry per value of the facet, or one for its sensitive values, with each metric."""
    prediction = _prediction_for(stage_type, predicted_label_column)
    request = _Request(df, label_column, prediction)
    if group_variable is not None:
        position = request.add(group_variable.name or "group_variable", group_variable)
        request.config |= {"group_variable": position, "excluded_columns": [position]}
    if prediction and {"all", "FT"} & set(metrics):
        for name, series in df.items():
            if name not in (facet_column.name, label_column.name, prediction.name):
                request.add(name, series)
    return _by_facet(df, request, facet_column, f"{stage_type.value}_bias", metrics)


def bias_basic_stats(
    df: Any,
    facet_column: FacetColumn,
    label_column: LabelColumn,
    stage_type: StageType,
    predicted_label_column: LabelColumn | None = None,
) -> list[dict[str, Any]]:
    """Each group's share of the rows, its labels and, after training, its confusion matrix."""
    request = _Request(df, label_column, _prediction_for(stage_type, predicted_label_column))
    return _by_facet(df, request, facet_column, "basic_stats")


def model_performance_report(
    df: Any, label_column: LabelColumn, predicted_label_column: LabelColumn
) -> dict[str, Any]:
    """The model's rates and confusion matrices over all rows."""
    report = _Request(df, label_column, predicted_label_column).run("model_performance")
    if "confusion_matrix" in report:
        printed = _as_printed(label_column.series)
        report["confusion_matrix"] = {
            printed.get(actual, actual): {
                printed.get(name, name): count for name, count in row.items()
            }
            for actual, row in report["confusion_matrix"].items()
        }
    return {**report, "label": label_column.name}
