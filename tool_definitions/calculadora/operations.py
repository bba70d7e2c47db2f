"""The pack's functions. Their arguments arrive already checked against the definition."""

from typing import Any

from mcp_server.pack_api import ask_for

Result = dict[str, Any]


def add(numero1: int, numero2: int) -> Result:
    return _result("soma", numero1, "+", numero2, numero1 + numero2)


def subtract(numero1: int, numero2: int) -> Result:
    return _result("subtracao", numero1, "-", numero2, numero1 - numero2)


def multiply(numero1: int, numero2: int) -> Result:
    return _result("multiplicacao", numero1, "×", numero2, numero1 * numero2)


def divide(numero1: int, numero2: int) -> Result:
    if numero2 == 0:
        error = "Divisão por zero não é permitida"
        question = ask_for("numero2", f"{error}. Por qual outro número você quer dividir?")
        return {"error": error, **_operands("divisao", numero1, numero2), **question}
    whole, remainder = divmod(numero1, numero2)
    result = _result("divisao", numero1, "÷", numero2, numero1 / numero2)
    return {**result, "resultado_inteiro": whole, "resto": remainder}


def _result(operation: str, first: int, sign: str, second: int, value: float) -> Result:
    expression = f"{first} {sign} {second} = {value}"
    return {**_operands(operation, first, second), "resultado": value, "expressao": expression}


def _operands(operation: str, first: int, second: int) -> Result:
    return {"operacao": operation, "numero1": first, "numero2": second}
