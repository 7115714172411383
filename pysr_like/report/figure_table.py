"""The kind of table that results come in."""

from html import escape
from typing import Any

import pandas as pd

_STYLE: dict[str, Any] = {"float_format": "{:.8g}".format, "max_rows": 200}


class Figures(pd.DataFrame):
    """A table that shows significant digits, where pandas would show 2.4e-06 as 0.000002.

    Its printed form opens with `attrs["formula"]`, and leaves out the functions.
    """

    def __repr__(self) -> str:
        text = self._shown().to_string(**_STYLE)
        return "\n".join(filter(None, [self.attrs.get("formula"), text]))

    def _repr_html_(self) -> str:
        formula = self.attrs.get("formula")
        caption = f"<p><code>{escape(formula)}</code></p>\n" if formula else ""
        return caption + self._shown().to_html(**_STYLE)

    def _shown(self) -> pd.DataFrame:
        hidden = ["equation", "lambda_format"] if "formula" in self else []
        return pd.DataFrame(self).drop(columns=hidden, errors="ignore")
