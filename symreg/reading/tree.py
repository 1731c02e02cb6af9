"""Expression trees. Each node keeps its place in the source, and each number its written digits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True, eq=False)
class Node:
    start: int
    end: int

    def walk(self) -> Sequence["Node"]:
        """This node and all below it."""
        return (self,)


@dataclass(frozen=True, eq=False)
class Number(Node):
    """An unsigned number; `unit` is the worth of its last written digit, and 0 for one that cannot be rounded."""

    value: Fraction
    unit: Fraction = Fraction(0)
    text: str = ""
    percent: bool = False

    @property
    def decimal(self) -> bool:
        return self.unit.denominator > 1

    @cached_property
    def significant(self) -> int:
        return len(str(self.value // self.unit)) if self.unit and self.value else 0


@dataclass(frozen=True, eq=False)
class Name(Node):
    """A symbol or a word. `flat` says that the subscript was typed on the line, so that `x2` may mean x²."""

    base: str
    accent: str = ""
    subscript: str = ""
    flat: bool = False
    spaced: bool = False  # a space stands before it

    @property
    def text(self) -> str:
        return self.base + self.accent + ("_" + self.subscript if self.subscript else "")


@dataclass(frozen=True, eq=False)
class Apply(Node):
    """An operation. `detail` holds a sum's limits, a subscript, or a bracket's shape.

    Operations: add, neg, pm, mul, beside (a product without a sign), div (a slash), frac, pow, group, tuple, matrix
    (of rows), sum, mean, sqrt, abs, norm, transpose, index, partial, ellipsis, unread, and the named functions.
    """

    op: str
    args: tuple[Node, ...] = ()
    detail: str = ""

    def walk(self) -> Sequence[Node]:
        return (self, *self._below)

    @cached_property
    def _below(self) -> list[Node]:
        return [node for argument in self.args for node in argument.walk()]


def apply(op: str, *args: Node, detail: str = "") -> Apply:
    return Apply(min(a.start for a in args), max(a.end for a in args), op, args, detail)


def constant(value: int | Fraction, at: Node) -> Number:
    """A number that the author implied and did not write."""
    return Number(at.start, at.end, Fraction(value))


def is_op(node: Node, *ops: str) -> bool:
    return isinstance(node, Apply) and node.op in ops


def arguments(node: Node, *ops: str) -> tuple[Node, ...]:
    """The arguments if the node is one of these operations, and otherwise the node alone."""
    return node.args if isinstance(node, Apply) and node.op in ops else (node,)


def bare(node: Node) -> Node:
    """Without the brackets round it."""
    while isinstance(node, Apply) and node.op == "group":
        node = node.args[0]
    return node


def signed(node: Node) -> tuple[int, Node]:
    """The sign in front, and what it stands before."""
    sign = 1
    while isinstance(node, Apply) and node.op in ("group", "neg"):
        sign, node = (-sign if node.op == "neg" else sign), node.args[0]
    return sign, node


def lone(node: Node) -> Fraction | None:
    """The value of a single signed number, and None for anything else."""
    sign, inner = signed(node)
    return sign * inner.value if isinstance(inner, Number) else None


def numbers(node: Node) -> list[Number]:
    return [part for part in node.walk() if isinstance(part, Number)]


def rewrite(node: Node, rule: Callable[[Node], Node]) -> Node:
    """The tree with `rule` applied from the leaves up; the same object if nothing changed."""
    if isinstance(node, Apply):
        args = tuple(rewrite(argument, rule) for argument in node.args)
        if any(new is not old for new, old in zip(args, node.args, strict=True)):
            node = replace(node, args=args)
    return rule(node)
