"""A tree written back as one line of plain mathematics, to show how it was read."""

from symreg.reading.tree import Apply, Name, Node, Number, is_op

_LOWERED = str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")
_RAISED = {"2": "²", "3": "³", "4": "⁴", "−1": "⁻¹", "(−1)": "⁻¹"}


def spell(node: Node) -> str:
    if isinstance(node, Number):
        return node.text or str(node.value)
    if isinstance(node, Name):
        lowered = node.subscript.translate(_LOWERED)
        simple = all(character in "0123456789ij" for character in node.subscript)
        return node.base + node.accent + (lowered if simple else "_" + node.subscript)
    if not isinstance(node, Apply):
        return str(node)
    parts = [spell(argument) for argument in node.args]

    def tight(k: int, *loose: str) -> str:
        return f"({parts[k]})" if is_op(node.args[k], *loose) else parts[k]

    match node.op:
        case "add":
            text = " + ".join(parts)
            return text.replace("+ −", "− ").replace("+ ±", "± ")
        case "neg" | "pm":
            return ("−" if node.op == "neg" else "±") + tight(0, "add")
        case "mul":
            return "·".join(tight(k, "add", "neg") for k in range(len(parts)))
        case "beside":
            return "".join(tight(k, "add", "neg", "frac") for k in range(len(parts)))
        case "div" | "frac":
            return tight(0, "add") + "/" + tight(1, "add", "mul", "beside", "div", "frac")
        case "pow":
            base = tight(0, "add", "neg", "sum", "mul", "beside", "div", "frac")
            return base + _RAISED.get(parts[1], "^" + tight(1, "add", "mul", "beside", "div", "frac"))
        case "group":
            return (
                parts[0] if node.detail == "{" and not is_op(node.args[0], "add", "mul", "beside") else f"({parts[0]})"
            )
        case "tuple" | "matrix":
            return f"({', '.join(parts)})"
        case "sum" | "sqrt" | "partial":
            if not parts:
                return "∂"
            inner = tight(0, "add", "frac", "div", *(("mul", "beside") if node.op == "sqrt" else ()))
            return {"sum": "Σ", "sqrt": "√", "partial": "∂"}[node.op] + inner
        case "abs" | "norm":
            bar = "|" if node.op == "abs" else "‖"
            return bar + parts[0] + bar
        case "transpose":
            return parts[0] + "ᵀ"
        case "index":
            return parts[0] + node.detail.translate(_LOWERED)
        case "ellipsis" | "unread":
            return "…"
    inner = ", ".join(parts)
    return node.op + (
        inner if len(parts) == 1 and inner.startswith("(") and is_op(node.args[0], "group") else f"({inner})"
    )
