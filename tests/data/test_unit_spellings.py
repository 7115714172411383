import pint
import pytest

from pysr_like.data.units import Units, is_one, multiply, parse_unit

MEANINGS = {
    "kNm": "1e3 N*m", "Nms": "J*s", "Ws": "J", "kWh": "3.6e6 J", "mAh": "3.6 C",
    "Pas": "kg/m/s", "mPas": "1e-3 Pa*s", "cP": "1e-3 Pa*s", "Vs": "Wb", "As": "C",
    "ms": "1e-3 s", "mmHg": "133.322387415 Pa", "ppm": "1e-6", "ppb": "1e-9",
    "uM": "1e-3 mol/m^3", "mM": "mol/m^3", "rpm": "revolution/min", "hPa": "100 Pa",
    "kcal": "4184 J", "kDa": "1e3 dalton", "mcd": "1e-3 candela", "mG": "1e-7 T", "kG": "0.1 T",
    "760 Torr": "atm", "mTorr": "1e-3 torr", "kΩcm": "10 V*m/A", "mol%": "0.01",
    "kilometers per hour": "km/h", "1/kNm": "1e-3 J^-1", "Gyr": "1e9 yr", "W/(m K)": "W/m/K",
    "V/√Hz": "V*s^0.5", "mm Hg": "mmHg", "m^−1": "1/m",
}  # fmt: skip


@pytest.mark.parametrize(("text", "meaning"), MEANINGS.items())
def test_read_in_dimension_and_scale(text, meaning):
    assert is_one(multiply(parse_unit(text), parse_unit(meaning), -1))


@pytest.mark.parametrize(
    "text",
    [
        "W/mK",
        "J/kg K",
        "J/mol·K",
        "W/m^2 K",
        "ms^-1",
        "Nm^2",
        "kms",
        "pa",
        "pH",
        "ppt",
        "a.u.",
        "$/kg",
    ],
)
def test_what_could_be_misread_is_refused_with_a_fix(text):
    with pytest.raises(ValueError, match=r"\(.*(write|put) "):
        Units.parse([text], None, 1, 1)
    assert Units.saved([text], None, 1, 1) is None


def test_pints_own_units_are_read():
    assert parse_unit(str(pint.Unit("km/ms^2"))) == {"kilometer": 1, "millisecond": -2}
