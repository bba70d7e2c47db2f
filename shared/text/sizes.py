"""The ways to write the unit of a size, such as the "kg" of "50 kg"."""

_UNITS = [
    "kg kgs quilo quilos kilo kilos",
    "g gr grs grama gramas",
    "t ton tonelada toneladas",
    "l lt lts litro litros",
    "ml mililitro mililitros",
    "m mt mts metro metros",
    "cm centimetro centimetros",
    "mm milimetro milimetros",
    "w watt watts",
    "v volt volts",
    "a amp ampere amperes",
    "un und unid unidade unidades",
]
SPELLINGS_OF_UNIT = {name: names.split() for names in _UNITS for name in names.split()}
"""By any of them, folded. The first is the usual one."""
