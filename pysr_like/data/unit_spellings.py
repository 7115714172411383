"""From units as scientists write them to text that Pint reads in only one way.

Pint puts any prefix on any unit and takes a last "s" for a plural, so alone it reads kNm as a yarn
count, mcd as a microday and Pas as pascals.
"""

import re
from collections.abc import Collection
from functools import partial

_CONSTANTS = {
    "h": "planck_constant",
    "G": "gravitational_constant",
    "F": "faraday_constant",
    "k_e": "coulomb_constant",
    "sigma_sb": "stefan_boltzmann_constant",
    "sigma_T": "thomson_cross_section",
    "Ryd": "rydberg_constant",
}
_SPELLINGS = {
    "AU": "astronomical_unit",
    "G": "Gauss",
    "gauss": "Gauss",
    "Ohm": "ohm",
    "Torr": "torr",
    "wk": "week",
    "mcg": "microgram",
    "Nm": "N*m",
    "Nmm": "N*mm",
    "Nms": "N*m*s",
    **{f"{unit}s": f"{unit}*s" for unit in ("N", "J", "W", "V", "A", "Pa", "eV")},
    **{ohm + length: f"ohm*{length}" for ohm in ("Ω", "ohm", "Ohm") for length in ("m", "cm")},
}
_AMBIGUOUS = {
    "Gs": "G or gigasecond",
    "Tm": "T*m or terameter",
    "fps": "ft/s or 1/s",
    "k": "K or Constants.k_B",
    "kT": "kilotesla or Constants.k_B*K",
    "kt": "knot or kilotonne",
    "mb": "mbar or millibarn",
    "mil": "thou or mrad",
    "mt": "tonne",
    "pH": '"" or picohenry',
    "PS": "metric_horsepower",
}
_PREFIXES = {
    "a": "atto",
    "f": "femto",
    "p": "pico",
    "n": "nano",
    "m": "milli",
    "c": "centi",
    **dict.fromkeys("uµμ", "micro"),
    "d": "deci",
    "da": "deca",
    "h": "hecto",
    "k": "kilo",
    "M": "mega",
    "G": "giga",
    "T": "tera",
    "P": "peta",
    "E": "exa",
    "Z": "zetta",
    "z": "zepto",
    "Y": "yotta",
    "y": "yocto",
}
# Any longer name takes a prefix too.
_SHORT_WITH_PREFIX = re.compile(
    r"[mgsAKNJWCVFSTHLlMPGUBbtΩ]|cd|Hz|Pa|Wb|eV|Da|Wh|Ah|VA|Bq|Gy|Sv|Ci|lm|lx|sr|pc|ly|yr|Jy|St|Oe"
)
_AGES = ("ka", "Ma", "Ga")
_PLURAL = re.compile(r"(\w{3,}[a-z]|hr|yr|lb|sec|min|day|ton|amp|ohm|deg|bar|bit|erg)s")
_GRAMMAR = ("per", "sq", "square", "squared", "cubic", "cubed", "sqrt")

_WORD = re.compile(
    r"(?<![\d.])(?P<constant>Constants\.)?(?P<word>[^\W\d²³¹⁰-⁹][^\W²³¹⁰-⁹]*)"
    r"(?=(?P<power>\s*(?:\^|\*\*|[²³¹⁰-⁹⁻]))?)"
)
_LOOSE_DIVISOR = (
    r"/\s*(\([^()]*\)|[\w°%]+)(\s*(\^|\*\*)\s*-?[\d.]+)?"
    r"[\s·.]+(?!per|squared|cubed)([^\W\d]|[(°])"
)
# Pint passes over signs that it does not know.
_STRAY = re.compile(r"[^-+\w\s*/^().·%‰°⁻]")
_SIGNS = str.maketrans({"\N{OHM SIGN}": "Ω", "⋅": "·", "×": "*", "−": "-", "℃": "°C", "℉": "°F"})
_AMBIGUOUS_FORMS = {
    _LOOSE_DIVISOR: "put all that divides in brackets, as in J/(kg*K)",
    r"\bms\s*((\^|\*\*)\s*\(?-|⁻)": "write m/s for a speed, or 1/ms for a rate",
    r"W\s*/\s*\(?mK\b": "write W/(m*K), or W/millikelvin",
    r"\bkg\s*/\s*\(?ms\b": "write kg/(m*s), or kg/millisecond",
    r"\ba\.\s?u\b": 'write AU, or "" for arbitrary units',
}


def spell_out(text: str, known: Collection[str]) -> str:
    """`known` has the names and symbols of Pint's units, without prefixes."""
    text = re.sub(r"√\s*([^\W\d]+)", r"sqrt(\1)", text.translate(_SIGNS))
    if stray := _STRAY.search(text):
        raise ValueError(f"write it without {stray[0]}")
    text = re.sub(r"\b(mm|cm|in)\s+(Hg|H2O)\b", r"\1\2", text)
    text = re.sub(r"(?:°|\bdeg(?:rees?)?)\s*([CFK])(?:elsius|ahrenheit|elvin)?\b", r"deg\1", text)
    text = re.sub(r"\b(wt|mol|at|vol)\.?\s*%", "%", text)
    # Julia and Pint take a number before a name as a product.
    text = re.sub(r"(?<![\w.])([\d.]+)(?!e[-+]?\d)(?=[^\W\d])", r"\1 ", text)
    for form, advice in _AMBIGUOUS_FORMS.items():
        if re.search(form, text):
            raise ValueError(f"it can be read in two ways: {advice}")
    return _WORD.sub(partial(_spell_word, known), text)


def _spell_word(known: Collection[str], match: re.Match[str]) -> str:
    word = match["word"]
    if match["constant"]:
        return _CONSTANTS.get(word, word)
    if word in _GRAMMAR or word in _AGES:
        return word
    if word in _AMBIGUOUS:
        raise ValueError(f"{word} has several meanings: write {_AMBIGUOUS[word]}")
    plural = _PLURAL.fullmatch(word)
    name = _name(word, known) or (plural and _name(plural[1], known))
    if not name:
        raise ValueError(f"{word} is no unit: write * between units, and ^ before a power")
    if "*" in name and match["power"]:
        raise ValueError(f"write {word} as {name}, to show which unit has the power")
    return f"({name})" if "*" in name else name


def _name(word: str, known: Collection[str]) -> str | None:
    if word in _SPELLINGS or word in known:
        return _SPELLINGS.get(word, word)
    for symbol, prefix in _PREFIXES.items():
        for stem in (word.removeprefix(prefix), word.removeprefix(symbol)):
            name = _SPELLINGS.get(stem, stem)
            takes_prefix = len(stem) > 2 or "*" in name or _SHORT_WITH_PREFIX.fullmatch(stem)
            if takes_prefix and (stem in _SPELLINGS or stem in known):
                return prefix + name
    return None
