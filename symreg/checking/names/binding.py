"""Names replaced by what they stand for. A name with several meanings is a choice, tried in turn."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg import limits
from symreg.checking.names import senses, vocabulary
from symreg.checking.names.calls import bind_call, bind_derivative, bind_partial, objective
from symreg.checking.names.columns import (
    ROW_INDEX,
    bind_column,
    bind_matrix,
    cross_products,
    has_rows_of_x,
    of_the_cross_products,
)
from symreg.checking.names.lettering import letter_of, meanings_of_letter
from symreg.checking.names.symbols import bind_symbol, bind_usage
from symreg.checking.scope import Scope
from symreg.checking.values.keys import STRENGTH, Column, Key, Model, N, Ref, coefficient, statistic
from symreg.checking.values.trees import (
    column,
    exact,
    free_columns,
    in_row,
    minus,
    over,
    placed,
    plus,
    ref,
    residual,
    total,
    vector,
)
from symreg.reading.marks import BAR, HAT
from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, is_op, lone, rewrite

_SQUARES = {
    "sd": "covariance",
    "population_sd": "population_covariance",
    "s": "mse",
    "rmse": "mean_squared_error",
    "std_error": "variance",
}


class Binder:
    """Binds the trees of one statement under one set of picks, and records the choices that it met."""

    def __init__(self, scope: Scope, picks: Mapping[str, int] | None = None, defining: bool = False) -> None:
        self.scope, self.picks = scope, picks or {}
        self.defining = defining  # the statement has a formula, so it may give a name an unusual sense
        self.letters = True
        self.matrices = False
        self.whole: Node | None = None  # the side being bound
        self.inside = False  # past the first side
        self.divisor = ""  # "sample" or "population", where the words before the statement say so
        self.choices: dict[str, int] = {}
        self.lasting: dict[str, str] = {}  # the choices that hold for the rest of the exercise, and their names
        self.unsure = False
        self.inlined = 0  # nodes that definitions have brought in
        self.open_penalty = False  # a value may belong to a penalised fit whose objective is not stated
        self.penalised: Model | None = (
            None  # on a page about penalties, the model that a coefficient was taken to be of
        )
        self.turned: Model | None = None  # the other regression line, if a letter was taken to belong to it
        self.unsettled: dict[str, Key] = {}  # letters that no model equation has explained
        self.lettered: set[tuple[Key, str]] = set()  # each coefficient in the side being bound, with its letter

    def pick(self, choice: str, count: int) -> int:
        if count > 1:
            self.choices[choice] = count
        return min(self.picks.get(choice, 0), count - 1)

    def one_of(self, choice: str, options: Sequence[Node]) -> Node:
        return options[self.pick(choice, len(options))]

    def bind(self, tree: Node, in_sum: bool = False) -> Node:
        if isinstance(tree, Name):
            named = self.name(tree, in_sum)
            if isinstance(first := arguments(named, "matrix")[0], Ref) and first.key.kind == "estimate":
                self.lettered.add((first.key, tree.base + tree.accent))
            return placed(named, tree)
        if not isinstance(tree, Apply):
            return tree
        for special in (bind_derivative, bind_call, Binder._square, Binder._sum):
            if (bound := special(self, tree, in_sum)) is not None:
                return bound
        args = tuple(self.bind(argument, in_sum) for argument in tree.args)
        match tree.op:
            case "pm" if isinstance(args[0], Number) and tree is self.whole:
                return args[0]  # the critical values ±2.776
            case "antilog":
                natural = (
                    not self.scope.page.customs.common_log
                    and any(is_op(t, "ln") for t in self.scope.world.derived.values())
                    and "ln" in self.scope.page.source.text
                )
                return (
                    replace(tree, op="exp", args=args) if natural else replace(tree, op="pow", args=(exact(10), *args))
                )
            case "log":
                return replace(tree, op="log10" if self.scope.page.customs.common_log else "ln", args=args)
            case "pow" if isinstance(base := tree.args[0], Name) and base.text == "e" and lone(tree.args[1]) != 2:
                return replace(tree, op="exp", args=args[1:])
            case "pow" if is_op(args[0], "index") and isinstance(args[0], Apply):  # (XᵀX)⁻¹₂₂
                return replace(args[0], args=(replace(tree, args=(*args[0].args, args[1])),))
            case "transpose" if isinstance(row := bare(args[0]), Apply) and row.op == "tuple":
                return replace(tree, op="matrix", args=row.args, detail="1")
            case "mean":
                return placed(over(total(args[0]), ref(N)), tree)
            case "matrix" if not tree.detail.isdigit():
                entries = tuple(entry for row in args for entry in arguments(row, "tuple"))
                return replace(tree, args=entries, detail=str(len(entries) // len(args)))
            case "index" if isinstance(args[0], Apply) and args[0].op == "norm":
                return replace(args[0], op="norm1" if tree.detail == "1" else "norm")
            case "mul" | "beside" if self.matrices:
                return cross_products(replace(tree, args=args), self.scope.model)
        return replace(tree, args=args)

    def _sum(self, tree: Apply, in_sum: bool) -> Node | None:
        if tree.op != "sum":
            return None
        summand, model = tree.args[0], self.scope.model
        names = [node for node in summand.walk() if isinstance(node, Name)]
        if (
            len(names) == 1
            and names[0].base in "βθwb"
            and names[0].base not in self.scope.aliases
            and (names[0].subscript in ("", "j", "k") or (names[0].subscript == "i" and self.scope.page.penalised))
            and not model.weights
        ):
            terms = [
                term
                for term in model.terms
                if term or "=0" in tree.detail or (self.matrices and not self.scope.world.size)
            ]

            def summand_for(term: tuple[str, ...]) -> Node:
                return rewrite(summand, lambda node: self.estimate(model, term) if node is names[0] else node)

            return placed(plus(*(self.bind(summand_for(term)) for term in terms)), tree)
        upper = re.search(r"\^\{?(\d{1,9})\}?$", tree.detail)
        if (
            upper
            and self.scope.world.size
            and int(upper[1]) + ("=0" in tree.detail) not in (self.scope.world.size, self.scope.world.size + 1)
        ):
            return Apply(tree.start, tree.end, "unread", detail="the sum does not run over all the rows")
        if self.matrices and len(model.terms) > 1 and has_rows_of_x(summand, self.whole or tree):
            return Apply(tree.start, tree.end, "unread", detail="x seems to stand for a row of X")
        matrices, self.matrices = self.matrices, False
        bound = self.bind(summand, True)
        self.matrices = matrices
        return replace(tree, args=(bound,))

    def _square(self, tree: Apply, in_sum: bool) -> Node | None:
        """s² is the variance itself, and R² belongs to the model."""
        if tree.op != "pow" or lone(tree.args[1]) != 2:
            return None
        base = tree.args[0]
        if (
            isinstance(base, Name)
            and base.base in ("r", "R")
            and not base.accent
            and base.text not in self.scope.names
            and not (base.subscript and vocabulary.usages(base.text))
        ):
            return placed(self._r_squared(base), tree)
        bound = self.bind(base, in_sum)
        if isinstance(base, Name) and base.base[0] == "S" and isinstance(bound, Ref) and bound.key.kind == "sum":
            of_squares = ref(statistic("sum", *bound.key.at * 2))  # Sx^2, typed for Σx²
            return placed(self.one_of(f"{base.text}²", [self.squared(bound, tree), of_squares]), tree)
        return placed(self.squared(bound, tree), tree, keep=True)

    def _r_squared(self, name: Name) -> Node:
        """With a word under it, as in R²_linear, it may belong to any of the page's models."""
        models = [self.scope.model, *(reversed(self.scope.models) if name.subscript else ())]
        options: list[Node] = [ref(Key("r_squared", model)) for model in dict.fromkeys(models)]
        if () not in (model := models[0]).terms:  # some take it about the mean even without an intercept
            options.append(
                minus(exact(1), over(ref(Key("sse", model)), ref(statistic("scatter", model.response, model.response))))
            )
        return self.one_of(name.text, options)

    def squared(self, base: Node, at: Node) -> Node:
        inner = bare(base)
        if isinstance(inner, Apply) and inner.op == "sqrt" and isinstance(inner.args[0], Ref):
            return inner.args[0]
        if isinstance(inner, Ref) and inner.key.kind in _SQUARES:
            key = inner.key
            return ref(key._replace(kind=_SQUARES[key.kind], at=key.at * 2 if key.kind.endswith("sd") else key.at))
        line = self.scope.line
        if isinstance(inner, Ref) and inner.key == statistic("r", line.response, *line.predictors):
            return ref(Key("r_squared", self.scope.model))
        exponent = at.args[1] if isinstance(at, Apply) and at.op == "pow" else exact(2)
        return Apply(at.start, at.end, "pow", (base, exponent))

    def predicts(self, name: Name) -> bool:
        function = re.fullmatch(vocabulary.FUNCTION_NAMES, name.base) and name.base not in self.scope.letters
        return bool(function or (name.accent == HAT and self.column_named(name.base) == self.scope.model.response))

    def convention(self, choice: str, name: str, options: Sequence[Node]) -> Node:
        if choice in self.scope.conventions:
            return options[min(self.scope.conventions[choice], len(options) - 1)]
        self.lasting[choice] = name
        return self.one_of(choice, options)

    def state(self) -> Mapping[Key, Fraction]:
        """The coefficients of an iteration. A gradient may still be taken at the values before the last update."""
        states = [state for state in self.scope.states[:-5:-1] if len(state) == len(self.scope.states[-1])]
        return states[self.pick("state", len(states))] if states else {}

    def current(self, tree: Node) -> Node:
        """A definition, with the coefficients as they now stand."""
        self.inlined += len(tree.walk())
        if self.inlined > limits.INLINED_NODES:  # a name defined by two uses of the last one doubles each time
            return Apply(tree.start, tree.end, "unread", detail="its definitions are too long to write out")
        state = self.state() if any(isinstance(n, Ref) and n.key.kind == "estimate" for n in tree.walk()) else {}

        model = self.scope.model

        def update(node: Node) -> Node:
            if isinstance(node, Ref) and node.key == STRENGTH:
                return replace(node, fixed=self.scope.strength)
            if (
                isinstance(node, Ref)
                and node.key.model
                and node.key.model.terms == model.terms
                and node.key.model.response == model.response
            ):
                node = replace(node, key=node.key._replace(model=model)) if node.key.kind == "estimate" else node
            return replace(node, fixed=state[node.key]) if isinstance(node, Ref) and node.key in state else node

        return rewrite(tree, update)

    def estimate(self, model: Model, term: tuple[str, ...]) -> Node:
        key = coefficient(model, term)
        return ref(key, self.state().get(key))

    def column_named(self, base: str) -> str | None:
        scope = self.scope
        if isinstance(own := scope.names.get(base), Column):
            return own.name
        if base in ("x", "X", "y", "Y"):
            return scope.aliases.get(base.lower(), base.lower()) if "x" not in scope.world.columns else base.lower()
        return scope.aliases.get(base if len(base) == 1 else base.lower())

    def name(self, name: Name, in_sum: bool) -> Node:
        scope = self.scope
        plain = replace(name, subscript="") if name.subscript in ROW_INDEX else name
        own = scope.names.get(name.text) or scope.names.get(plain.text)
        if own is not None and not (self.matrices and name.base in "XyY" and not name.subscript):
            return self.current(own)
        if in_sum and name.flat and name.subscript == "2" and (own := scope.names.get(name.base)):
            return apply("pow", self.current(own), exact(2))  # Σdx2
        if name.text in ("n", "N") and scope.page.says(rf"=\s?0\}}?\^\{{?{name.text}\}}?(?![-\w])"):
            return self.convention("rows from 0", name.text, [ref(N), minus(ref(N), exact(1))])
        if (
            name.subscript.isdigit()
            and name.subscript != "0"
            and (own := scope.names.get(name.base + name.accent))
            and free_columns(own)
        ):
            return in_row(self.current(own), int(name.subscript[:9]) - 1)
        if self.matrices and re.fullmatch("[A-Z][yYX]", name.text) and name.base[0] in scope.names:  # My is no mean
            return apply("mul", *(self.name(replace(name, base=letter), in_sum) for letter in name.base))
        if self.matrices and (matrix := bind_matrix(self, name)) is not None:
            return matrix
        if self.letters and letter_of(name) in scope.letters:
            return self.letter(name)
        if name.base == "∇" or (name.text in ("grad", "gradient") and scope.states):
            return apply("derivative", objective(self, replace(name, base="L", subscript="")), self.coefficients(name))
        if scope.states and scope.world.size and (partial := bind_partial(self, name)) is not None:
            return partial
        if (variable := bind_column(self, name, in_sum)) is not None:
            return variable
        if (
            name.base in ("λ", "α")
            and not name.subscript
            and scope.page.penalised
            and (name.base == "λ" or "λ" not in scope.page.names)
        ):
            return ref(STRENGTH, scope.strength)
        if not self.letters:
            return name
        if name.text == "i" and in_sum:
            return column("i")
        tabled = name.base in "tzF" or (name.base == "f" and name.subscript.count(",") == 2)
        if tabled and re.search(r"\.|α|%|^0,\d|^\d+,\d+$", name.subscript):
            return self.one_of(name.text, list(senses.critical_values(name.base.lower(), scope, name.subscript)))
        if name.flat and name.subscript == "2" and name.base in ("R", "r", "s", "σ", "e"):
            return self.bind(
                Apply(name.start, name.end, "pow", (replace(name, subscript="", flat=False), exact(2))), in_sum
            )
        if (
            scope.states
            and re.fullmatch(vocabulary.LOSS_NAMES, name.base)
            and name.base not in "SFfC"
            and name.base.lower() != "error"
        ):
            return objective(self, replace(name, subscript=""))
        if (
            re.fullmatch(r"[CAMc]_\d\d|det|Δ|D", name.text)
            and len(scope.model.terms) > 1 + (name.base not in ("det", "c"))
            and (scope.world.size or scope.squares)
        ):
            return of_the_cross_products(self, name)
        if re.fullmatch(vocabulary.RESIDUAL_NAMES, name.base + name.accent) or (name.text == "r_i"):
            return self.at_row(self._residual(), name)
        known = bind_symbol(self, name.text.replace(HAT, "", 1) if name.accent not in ("", BAR) else name.text)
        if known is not None and not (name.text == "k" and len(scope.model.terms) == 2 and not scope.letters):
            return known
        if len(name.base) > 3 and (phrase := vocabulary.phrase_at_end(name.text.lower().replace("_", " "))):
            return bind_usage(self, name.text, *phrase) or name
        return self.letter(name)

    def _residual(self) -> Node:
        error = residual(self.scope.model, self.state())
        return self.convention("residual", "e", [error, apply("neg", error)])

    def at_row(self, tree: Node, name: Name) -> Node:
        return (
            in_row(tree, int(name.subscript) - 1)
            if name.subscript.isdigit() and 0 < int(name.subscript) < 10**4
            else tree
        )

    def letter(self, name: Name) -> Node:
        options, settled = meanings_of_letter(name, self.scope)
        if not options:
            return name
        key = options[self.pick(f"letter {name.text}" if not settled else "model", len(options))]
        self.open_penalty |= len(options) > 1 and self.scope.page.penalised and not self.scope.penalised
        if key.model and not key.model.penalty and key.model != options[0].model and not self.scope.page.penalised:
            self.turned = key.model
        self.penalised = key.model if self.scope.page.penalised else None
        self.unsure |= not settled and len(self.scope.model.terms) > 2
        self.unsure |= name.base in "AWγ" and bool(name.subscript) and letter_of(name) not in self.scope.letters
        self.unsure |= not settled and name.text in ("A", "B")  # also blanks, assumed means and matrices
        if not settled:
            self.unsettled[letter_of(name)] = key
        return ref(key, self.state().get(key))

    def coefficients(self, name: Name) -> Node:
        options, _ = meanings_of_letter(replace(name, base="β", subscript=f"*,{name.subscript}"), self.scope)
        options = [key for key in options if key.model and key.model.terms == self.scope.model.terms]
        model = (options and options[self.pick("model", len(options))].model) or self.scope.model
        self.open_penalty |= len(options) > 1 and not self.scope.penalised
        self.penalised = model if self.scope.page.penalised else None
        return vector([self.estimate(model, term) for term in self.terms()])

    def terms(self) -> tuple[tuple[str, ...], ...]:
        order = self.scope.order
        terms = self.scope.model.terms
        apart = (
            () in terms and {"w", "b"} <= self.scope.page.names and len(terms) > 2
        )  # w·x + b keeps the bias out of w
        return tuple(filter(None, terms)) if apart else order if set(order) == set(terms) else terms
