"""The four multiple-choice questions on what the results mean. Each wrong option is a common misconception.

Options name symbols as `{b}` and the story's variables as `{x_name}` and `{y_name}`. They hold no numbers, so they
give nothing away, and they are alike in length, so that the right one does not stand out.
"""

from __future__ import annotations

from handfit.core.model.choices import Option
from handfit.core.model.steps import Kind, Step


def _meaning(of: str, name: str, label: str, *options: Option) -> Step:
    return Step(f"meaning_{of}", f"meaning of {name}", f"meaning of {label}", kind=Kind.MEANING, options=options)


# fmt: off
MEANINGS = (
    _meaning(
        "b", "the slope", "slope",
        Option("Where {x_name} is one unit higher, predicted {y_name} differs by {b}."),
        Option("Where {y_name} is one unit higher, predicted {x_name} differs by {b}.",
               "slope_read_backwards", "the slope read from y to x",
               "The slope is in units of {y} for each unit of {x}, not the other way round."),
        Option("Raising {x_name} by one unit is sure to change {y_name} by {b}.",
               "slope_read_as_certain", "the slope read as a certain effect",
               "The line describes an average pattern. It shows neither a cause nor what happens in each case."),
        Option("The size of {b} shows how closely the points follow the line.",
               "slope_read_as_strength", "the slope read as the closeness of the fit",
               "Closeness to the line is measured by {r}. The slope depends on the units."),
    ),
    _meaning(
        "a", "the intercept", "intercept",
        Option("It is the predicted {y_name} where {x_name} is zero."),
        Option("It is the predicted {x_name} where {y_name} is zero.",
               "intercept_read_backwards", "the intercept read off the wrong axis",
               "That is where the line crosses the other axis."),
        Option("It is the average {y_name} over all the cases in the data.",
               "intercept_read_as_mean", "the intercept read as the mean",
               "That is {mean_y}, which the line reaches at {mean_x}."),
        Option("It is the lowest {y_name} that any case can have.",
               "intercept_read_as_minimum", "the intercept read as a lower limit",
               "Cases lie on both sides of the line, so the intercept is no lower limit."),
    ),
    _meaning(
        "r2", "the coefficient of determination", "fit",
        Option("It is the share of the variation in {y_name} that the line accounts for."),
        Option("It is the share of the points in the plot that lie exactly on the fitted line.",
               "r2_read_as_points", "the fit read as the share of points on the line",
               "A line can fit well and pass through none of the points."),
        Option("It is the share of {y_name} that is caused by {x_name}.",
               "r2_read_as_cause", "the fit read as a cause",
               "A fit is about variation, and does not show a cause."),
        Option("It is the chance that the line predicts {y_name} correctly in a new case.",
               "r2_read_as_chance", "the fit read as a probability",
               "{r2} compares two sums of squares. It is not a probability."),
    ),
    _meaning(
        "p", "the p-value", "p",
        Option("If the true slope were zero, it is the chance of a {t_b} at least this extreme."),
        Option("Given these data, it is the chance that the true slope is zero.",
               "p_read_as_null_true", "the p-value read as the chance that the null hypothesis is true",
               "{p_b} is worked out by assuming that the true slope is zero, so it cannot be the chance of that."),
        Option("If the study were repeated, it is the chance of a different conclusion.",
               "p_read_as_replication", "the p-value read as the chance of another result",
               "{p_b} does not say how often a result would be found again."),
        Option("The smaller it is, the larger and more important the true slope must be.",
               "p_read_as_size", "the p-value read as the size of the effect",
               "With enough data even a tiny slope gives a small {p_b}."),
    ),
)
# fmt: on
