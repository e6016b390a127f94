"""The four multiple-choice questions on what the results mean. Each wrong option is a common misconception.

Options name symbols as `{b}` and the story's variables as `{x_name}` and `{y_name}`. They hold no numbers, so they
give nothing away, and they are alike in length, so that the right one does not stand out.
"""

from __future__ import annotations

from collections.abc import Iterable

from handfit.core.model.steps import Kind, Option, Step
from handfit.core.regression.exercise import Exercise


def option_texts(exercise: Exercise, step: Step, order: Iterable[int]) -> list[str]:
    """The options of a question in one student's order, in the exercise's words."""
    words = exercise.method.labels | {"x_name": exercise.x.in_sentence, "y_name": exercise.y.in_sentence}
    return [step.options[place].text.format_map(words) for place in order]


def _meaning(of: str, name: str, label: str, *options: Option) -> Step:
    return Step(f"meaning_{of}", f"meaning of {name}", f"meaning of {label}", kind=Kind.MEANING, options=options)


# fmt: off
MEANINGS = (
    _meaning(
        "b", "the slope", "slope",
        Option("right", "Where {x_name} is one unit higher, predicted {y_name} differs by {b}."),
        Option("slope_read_backwards", "Where {y_name} is one unit higher, predicted {x_name} differs by {b}.",
               "The slope is in units of {y} for each unit of {x}, not the other way round."),
        Option("slope_read_as_certain", "Raising {x_name} by one unit is sure to change {y_name} by {b}.",
               "The line describes an average pattern. It shows neither a cause nor what happens in each case."),
        Option("slope_read_as_strength", "The size of {b} shows how closely the points follow the line.",
               "Closeness to the line is measured by {r}. The slope depends on the units."),
    ),
    _meaning(
        "a", "the intercept", "intercept",
        Option("right", "It is the predicted {y_name} where {x_name} is zero."),
        Option("intercept_read_backwards", "It is the predicted {x_name} where {y_name} is zero.",
               "That is where the line crosses the other axis."),
        Option("intercept_read_as_mean", "It is the average {y_name} over all the cases in the data.",
               "That is {mean_y}, which the line reaches at {mean_x}."),
        Option("intercept_read_as_minimum", "It is the lowest {y_name} that any case can have.",
               "Cases lie on both sides of the line, so the intercept is no lower limit."),
    ),
    _meaning(
        "r2", "the coefficient of determination", "fit",
        Option("right", "It is the share of the variation in {y_name} that the line accounts for."),
        Option("r2_read_as_points", "It is the share of the points in the plot that lie exactly on the fitted line.",
               "A line can fit well and pass through none of the points."),
        Option("r2_read_as_cause", "It is the share of {y_name} that is caused by {x_name}.",
               "A fit is about variation, and does not show a cause."),
        Option("r2_read_as_chance", "It is the chance that the line predicts {y_name} correctly in a new case.",
               "{r2} compares two sums of squares. It is not a probability."),
    ),
    _meaning(
        "p", "the p-value", "p",
        Option("right", "If the true slope were zero, it is the chance of a {t_b} at least this extreme."),
        Option("p_read_as_null_true", "Given these data, it is the chance that the true slope is zero.",
               "{p_b} is worked out by assuming that the true slope is zero, so it cannot be the chance of that."),
        Option("p_read_as_replication", "If the study were repeated, it is the chance of a different conclusion.",
               "{p_b} does not say how often a result would be found again."),
        Option("p_read_as_size", "The smaller it is, the larger and more important the true slope must be.",
               "With enough data even a tiny slope gives a small {p_b}."),
    ),
)
# fmt: on
