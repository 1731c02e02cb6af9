"""Names replaced by what they stand for. A name with several meanings is a choice, which the interpreter tries in turn."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.checking import senses, vocabulary
from symreg.checking.keys import STRENGTH, Column, Key, Model, N, Ref, coefficient, linear, statistic
from symreg.checking.lettering import letter_of, meanings_of_letter
from symreg.checking.scope import Scope
from symreg.checking.trees import (
    column,
    deviation,
    estimates_in,
    exact,
    fitted,
    free_columns,
    in_row,
    linear_part,
    minus,
    over,
    plus,
    ref,
    residual,
    squared,
    times,
    total,
    vector,
)
from symreg.checking.vocabulary import Usage
from symreg.reading.marks import BAR, HAT
from symreg.reading.spell import spell
from symreg.reading.tree import Apply, Name, Node, Number, apply, arguments, bare, is_op, lone, rewrite

_SQUARES = {"sd": "covariance", "population_sd": "population_covariance", "s": "mse", "rmse": "mean_squared_error", "std_error": "variance"}
_ROW_INDEX = ("", "i", "j", "k", "n", "t")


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
        self.open_penalty = False  # a value may belong to a penalised fit whose objective is not stated
        self.penalised: Model | None = None  # on a page about penalties, the model that a coefficient was taken to be of
        self.turned: Model | None = None  # the other regression line, if a letter was taken to belong to it
        self.unsettled: dict[str, Key] = {}  # letters that no model equation has explained

    def pick(self, choice: str, count: int) -> int:
        if count > 1:
            self.choices[choice] = count
        return min(self.picks.get(choice, 0), count - 1)

    def one_of(self, choice: str, options: Sequence[Node]) -> Node:
        return options[self.pick(choice, len(options))]

    def bind(self, tree: Node, in_sum: bool = False) -> Node:
        if isinstance(tree, Name):
            return _placed(self.name(tree, in_sum), tree)
        if not isinstance(tree, Apply):
            return tree
        for special in (self._derivative, self._call, self._square, self._sum):
            if (bound := special(tree, in_sum)) is not None:
                return bound
        args = tuple(self.bind(argument, in_sum) for argument in tree.args)
        match tree.op:
            case "pm" if isinstance(args[0], Number) and tree is self.whole:
                return args[0]  # the critical values ±2.776
            case "antilog":
                natural = not self.scope.page.customs.common_log and any(is_op(t, "ln") for t in self.scope.world.derived.values()) and "ln" in self.scope.page.source.text
                return replace(tree, op="exp", args=args) if natural else replace(tree, op="pow", args=(exact(10), *args))
            case "log":
                return replace(tree, op="log10" if self.scope.page.customs.common_log else "ln", args=args)
            case "pow" if isinstance(base := tree.args[0], Name) and base.text == "e" and lone(tree.args[1]) != 2:
                return replace(tree, op="exp", args=args[1:])
            case "pow" if is_op(args[0], "index") and isinstance(args[0], Apply):  # (XᵀX)⁻¹₂₂
                return replace(args[0], args=(replace(tree, args=(*args[0].args, args[1])),))
            case "transpose" if isinstance(row := bare(args[0]), Apply) and row.op == "tuple":
                return replace(tree, op="matrix", args=row.args, detail="1")
            case "mean":
                return _placed(over(total(args[0]), ref(N)), tree)
            case "matrix" if not tree.detail.isdigit():
                entries = tuple(entry for row in args for entry in arguments(row, "tuple"))
                return replace(tree, args=entries, detail=str(len(entries) // len(args)))
            case "index" if isinstance(args[0], Apply) and args[0].op == "norm":
                return replace(args[0], op="norm1" if tree.detail == "1" else "norm")
            case "mul" | "beside" if self.matrices:
                return _cross_products(replace(tree, args=args), self.scope.model)
        return replace(tree, args=args)

    def _sum(self, tree: Apply, in_sum: bool) -> Node | None:
        if tree.op != "sum":
            return None
        summand, model = tree.args[0], self.scope.model
        names = [node for node in summand.walk() if isinstance(node, Name)]
        if len(names) == 1 and names[0].base in "βθwb" and names[0].subscript in ("", "i", "j", "k") and not model.weights:
            terms = [term for term in model.terms if term or "=0" in tree.detail or (self.matrices and not self.scope.world.size)]
            each = [rewrite(summand, lambda node, t=t: self.estimate(model, t) if node is names[0] else node) for t in terms]  # type: ignore[misc]
            return _placed(plus(*map(self.bind, each)), tree)
        upper = re.search(r"\^\{?(\d{1,9})\}?$", tree.detail)
        if upper and self.scope.world.size and int(upper[1]) + ("=0" in tree.detail) not in (self.scope.world.size, self.scope.world.size + 1):
            return Apply(tree.start, tree.end, "unread", detail="the sum does not run over all the rows")
        matrices, self.matrices = self.matrices, False
        bound = self.bind(summand, True)
        self.matrices = matrices
        return replace(tree, args=(bound,))

    def _square(self, tree: Apply, in_sum: bool) -> Node | None:
        """s² is the variance itself, and R² belongs to the model."""
        if tree.op != "pow" or lone(tree.args[1]) != 2:
            return None
        base = tree.args[0]
        if isinstance(base, Name) and base.base in ("r", "R") and not base.accent and base.text not in self.scope.names:
            if not base.subscript or not vocabulary.usages(base.text):
                return _placed(self._r_squared(base), tree)
        return _placed(self.squared(self.bind(base, in_sum), tree), tree, keep=True)

    def _r_squared(self, name: Name) -> Node:
        """With a word under it, as in R²_linear, it may belong to any of the page's models."""
        models = [self.scope.model, *(reversed(self.scope.models) if name.subscript else ())]
        options: list[Node] = [ref(Key("r_squared", model)) for model in dict.fromkeys(models)]
        if () not in (model := models[0]).terms:  # some take it about the mean even without an intercept
            options.append(minus(exact(1), over(ref(Key("sse", model)), ref(statistic("scatter", model.response, model.response)))))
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

    def _call(self, tree: Apply, in_sum: bool) -> Node | None:
        """A name followed by brackets, where it is a function such as SE(b) and not a factor."""
        if tree.op != "beside":
            return None
        for k, (first, second) in enumerate(zip(tree.args, tree.args[1:], strict=False)):
            name, given = (arguments(node, "pow") for node in (first, second))
            if isinstance(name[0], Name) and is_op(given[0], "group", "tuple") and all(lone(p) == 2 for p in (*name[1:], *given[1:])):
                called = self.called(name[0], arguments(bare(given[0]), "tuple"), in_sum)
                if called is not None:
                    at = Node(first.start, second.end)
                    called = _placed(self.squared(called, at) if name[1:] or given[1:] else called, at)
                    rest = (*tree.args[:k], called, *tree.args[k + 2 :])
                    return called if len(rest) == 1 else self.bind(replace(tree, args=rest), in_sum)
        return None

    def called(self, name: Name, given: Sequence[Node], in_sum: bool) -> Node | None:
        scope = self.scope
        if letter_of(name) in scope.letters or not all(isinstance(n, Name | Number | Apply) for g in given for n in g.walk()):
            return None
        inside = ",".join(g.text if isinstance(g, Name) else spell(g).replace(" ", "").replace("−", "-") for g in given)
        if name.base in "tzF" and name.text not in scope.names and all(isinstance(g, Number) or "α" in spell(g) or spell(g)[0] in "nd" for g in given):
            if (name.subscript or len(given) > 1 or given[0].end) and not (len(given) == 1 and "," in name.subscript):
                written = f"{name.subscript},{inside}"
                if re.search(r"\.|α|%", written):
                    return self.one_of(written, list(senses.critical_values(name.base.lower(), scope, written)))
                if name.base != "z":
                    self.unsure = True
                    tested = senses.trees_for(name.base.lower(), scope)
                    return self.one_of(written, [*tested, *senses.critical_values(name.base.lower(), scope, written)])
        if name.text.lower() in ("mean", "avg", "average", "e") and name.text != "e" and len(given) == 1 and not isinstance(given[0], Name):
            summand = self.bind(given[0], True)
            if free_columns(summand) and (name.text != "E" or not estimates_in(summand)):
                return over(total(summand), ref(N))
        if name.text == "r" and len(given) == 1 and not self.inside and not any(isinstance(node, Name) for node in given[0].walk()):
            return self.name(name, in_sum)  # r(25) gives its degrees of freedom
        if name.text == "σ" and scope.page.logistic:
            return apply("sigmoid", self.bind(given[0], in_sum))
        if name.base in ("S", "soft") and len(given) == 2 and scope.page.penalised and not all(isinstance(g, Name) and letter_of(g) in scope.letters for g in given):
            return apply("soft", *(self.bind(each) for each in given))
        if not name.subscript and all(isinstance(g, Name) for g in given):
            spelled = ",".join(self._spelled(g) for g in given if isinstance(g, Name))
            if (known := self.symbol(f"{name.base}_{spelled}")) is not None and name.base not in "mMcC":
                return known
        if name.base in "sS" and len(name.base) == 1 or name.base.lower() == "se":
            if (known := self.symbol(f"{name.base}_{inside}")) is not None and not any(isinstance(g, Number) for g in given):
                return known
        parameters = all(isinstance(g, Name) and (g.base in "βθwλαb" or letter_of(g) in scope.letters) for g in given)
        if re.fullmatch(vocabulary.LOSS_NAMES, name.base) and (parameters or (scope.states and name.base in "JLE")):
            return self.name(name, in_sum) if parameters else replace(name, subscript="")
        if self.predicts(name) or (name.base in "yY" and not in_sum and all(lone(g) is not None for g in given)):
            return self._prediction_at([self.bind(each, in_sum) for each in given])
        if len(name.base) > 1 and all(isinstance(g, Name) for g in given) and isinstance(self.name(name, in_sum), Name):
            return self.name(replace(name, subscript=inside), in_sum)  # the author's own, such as Dev(x)
        return None

    def predicts(self, name: Name) -> bool:
        function = re.fullmatch(vocabulary.FUNCTION_NAMES, name.base) and name.base not in self.scope.letters
        return bool(function or (name.accent == HAT and self.column_named(name.base) == self.scope.model.response))

    def _prediction_at(self, given: list[Node]) -> Node | None:
        model = next((m for m in (self.scope.model, *reversed(self.scope.models)) if m.response != "x"), linear("y", "x"))
        state = self.state()
        values = [lone(each) for each in given]
        predictors = [n for n in self.scope.world.columns if n[0] == "x"] if model.response in self.scope.world.derived else model.predictors
        if len(given) == len(predictors) and None not in values:
            point = {name: value for name, value in zip(predictors, values, strict=True) if value is not None}
            return Apply(0, 0, "group", (senses.prediction(model, point, self.scope),), "at")
        named = all(isinstance(each, Column | Ref | Number) or (isinstance(each, Name) and each.base in "xX") for each in given)
        return fitted(model, column, state) if named and not all(isinstance(each, Number) for each in given) else None

    def _spelled(self, name: Name) -> str:
        alias = self.scope.aliases.get(name.base if len(name.base) == 1 else name.base.lower())
        return f"<{alias}>" if alias and not name.accent else name.text

    def _derivative(self, tree: Apply, in_sum: bool) -> Node | None:
        """∂F/∂b, dF/db, and ∂/∂b applied to what follows."""
        first, *rest = arguments(tree, "beside", "mul")
        primed, primes = first, 0
        while isinstance(primed, Apply) and primed.op == "transpose":
            primed, primes = primed.args[0], primes + 1
        if primes and isinstance(primed, Name) and len(rest) == 1 and is_op(rest[0], "group") and isinstance(bare(rest[0]), Name):
            if re.fullmatch(vocabulary.LOSS_NAMES + "|g", primed.base):  # Q′(θ)
                derivative = self.objective(primed)
                for _ in range(primes):
                    derivative = apply("derivative", derivative, self._letter(bare(rest[0])))  # type: ignore[arg-type]
                return _placed(derivative, tree)
        if isinstance(first, Name) and first.base == "∇" and rest:
            own = Name(0, 0, first.subscript)
            variable = self.bind(own) if letter_of(own) in self.scope.letters else self._coefficients(own)
            return _placed(apply("derivative", self.objective(rest[0] if len(rest) == 1 else apply("beside", *rest)), variable), tree)
        if not isinstance(first, Apply) or first.op not in ("div", "frac"):
            return None
        top, bottom = (_with_partials(arguments(bare(part), "beside")) for part in first.args)
        functions, variables = _differential(top[0]), [_differential(part) for part in bottom]
        if functions is None or variables[0] is None or not variables[0]:
            return None
        if rest and functions:
            return None
        order = [v[0] for v in variables if v]
        if functions and is_op(functions[0], "partial") and isinstance(functions[0], Apply):
            functions = functions[0].args
            order = order if len(order) == 2 else [arguments(order[0], "pow")[0]] * 2
        operand = [*functions, *top[1:]] if functions else [*bottom[len(order) :], *rest]
        if not operand:
            return None
        function = operand[0] if len(operand) == 1 else apply("beside", *operand)
        named = isinstance(bare(arguments(function, "beside")[0]), Name) and len(operand) < 3 and not is_op(operand[-1], "sum", "transpose")
        bound = self.objective(function) if functions or (named and getattr(operand[0], "base", "") in self.scope.names) else self.bind(function, in_sum)
        for variable in order:
            bound = apply("derivative", bound, self.bind(bare(variable)))
        return _placed(bound, tree)

    def objective(self, function: Node) -> Node:
        """What a derivative is taken of, written out in the coefficients."""
        name = bare(arguments(function, "beside")[0])
        if not isinstance(name, Name):
            return self.bind(function)
        scope, state = self.scope, self.state()
        known = scope.names.get(name.base) or (scope.objective if re.fullmatch(vocabulary.LOSS_NAMES, name.base) else None)
        if known is not None:
            return self.current(known)
        if not re.fullmatch(vocabulary.LOSS_NAMES, name.base):
            return self.bind(function)
        options = losses(scope.model, state)
        if name.base.upper() in ("SSE", "RSS", "SSR"):
            return options[1]
        return self.convention("loss", name.base, options)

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
        state = self.state() if any(isinstance(n, Ref) and n.key.kind == "estimate" for n in tree.walk()) else {}

        model = self.scope.model

        def update(node: Node) -> Node:
            if isinstance(node, Ref) and node.key == STRENGTH:
                return replace(node, fixed=self.scope.strength)
            if isinstance(node, Ref) and node.key.model and node.key.model.terms == model.terms and node.key.model.response == model.response:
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
        plain = replace(name, subscript="") if name.subscript in _ROW_INDEX else name
        own = scope.names.get(name.text) or scope.names.get(plain.text)
        if own is not None and not (self.matrices and name.base in "XyY" and not name.subscript):
            return self.current(own)
        if name.subscript.isdigit() and name.subscript != "0" and (own := scope.names.get(name.base + name.accent)) and free_columns(own):
            return in_row(self.current(own), int(name.subscript[:9]) - 1)
        if self.matrices and (matrix := self._matrix(name)) is not None:
            return matrix
        if self.letters and letter_of(name) in scope.letters:
            return self._letter(name)
        if name.base == "∇" or name.text in ("grad", "gradient") and scope.states:
            return apply("derivative", self.objective(replace(name, base="L", subscript="")), self._coefficients(name))
        if (variable := self._variable(name, in_sum)) is not None:
            return variable
        if name.base in ("λ", "α") and not name.subscript and scope.page.penalised and (name.base == "λ" or "λ" not in scope.page.names):
            return ref(STRENGTH, scope.strength)
        if not self.letters:
            return name
        if name.text == "i" and in_sum:
            return column("i")
        if name.base in "tzF" and re.search(r"\.|α|%|^0,\d|^\d+,\d+$", name.subscript):
            return self.one_of(name.text, list(senses.critical_values(name.base.lower(), scope, name.subscript)))
        if name.flat and name.subscript == "2" and name.base in ("R", "r", "s", "σ", "e"):
            return self.bind(Apply(name.start, name.end, "pow", (replace(name, subscript="", flat=False), exact(2))), in_sum)
        if scope.states and re.fullmatch(vocabulary.LOSS_NAMES, name.base) and name.base not in "SFfC" and name.base.lower() != "error":
            return self.objective(replace(name, subscript=""))
        if re.fullmatch(r"[CAMc]_\d\d|det|Δ|D", name.text) and len(scope.model.terms) > 1 + (name.base not in ("det", "c")) and (scope.world.size or scope.squares):
            return self._of_the_cross_products(name)
        if re.fullmatch(vocabulary.RESIDUAL_NAMES, name.base + name.accent) or (name.text == "r_i"):
            return self._at_row(self._residual(), name)
        if (known := self.symbol(name.text if name.accent == BAR else name.text.replace(HAT, "", 1) if name.accent else name.text)) is not None:
            if not (name.text == "k" and len(scope.model.terms) == 2 and not scope.letters):
                return known
        if len(name.base) > 3 and (phrase := vocabulary.phrase_at_end(name.text.lower().replace("_", " "))):
            return self.usage(name.text, *phrase) or name
        return self._letter(name)

    def _of_the_cross_products(self, name: Name) -> Node:
        """The determinant of XᵀX, a cofactor, a minor, or an entry of the inverse."""
        gram, size = ref(Key("gram", self.scope.model, self.terms())), len(self.terms())
        if not name.subscript and name.text != "det" and (self.defining or self.matrices):
            return name
        self.unsure = True
        if not name.subscript:
            last = [ref(Key("own", None, "matrix"), matrix) for matrix in self.scope.squares[-1:]]
            return apply("det", self.one_of("matrix", [*last, gram]))
        j, k = (int(digit) for digit in name.subscript)
        if j == k < size and (name.base == "c" or not j) and ("c_00" in self.scope.page.names or self.pick("from 0", 2)):
            return ref(Key("inverse_diagonal", self.scope.model, self.terms()[j]))
        cofactor = apply("entry", apply("adj", gram), detail=str((j - 1) * size + k - 1))
        inverse = [apply("entry", apply("inv", gram), detail=str(at)) for at in ((j - 1) * size + k - 1, j * size + k) if at < size * size]
        return self.one_of(name.text, [cofactor, *inverse, apply("neg", cofactor)]) if 0 < min(j, k) <= max(j, k) <= size else name

    def _residual(self) -> Node:
        error = residual(self.scope.model, self.state())
        return self.convention("residual", "e", [error, apply("neg", error)])

    def _at_row(self, tree: Node, name: Name) -> Node:
        return in_row(tree, int(name.subscript) - 1) if name.subscript.isdigit() and 0 < int(name.subscript) < 10**4 else tree

    def _letter(self, name: Name) -> Node:
        options, settled = meanings_of_letter(name, self.scope)
        if not options:
            return name
        key = options[self.pick(f"letter {name.text}" if not settled else "model", len(options))]
        self.open_penalty |= len(options) > 1 and self.scope.page.penalised and not self.scope.penalised
        if key.model and not key.model.penalty and key.model != options[0].model and not self.scope.page.penalised:
            self.turned = key.model
        self.penalised = key.model if self.scope.page.penalised else None
        self.unsure |= not settled and len(self.scope.model.terms) > 2
        if not settled:
            self.unsettled[letter_of(name)] = key
        return ref(key, self.state().get(key))

    def _variable(self, name: Name, in_sum: bool) -> Node | None:
        """A column, its mean, its fitted values, or one of its values."""
        scope, model = self.scope, self.scope.model
        index = re.sub(r"^[ij],?(?=\d)|(?<=\d),?[ij]$", "", name.subscript)
        if re.fullmatch(vocabulary.PREDICTION_NAMES, name.text) or re.fullmatch(vocabulary.PREDICTION_NAMES, name.base):
            return self._at_row(fitted(model, column, self.state()), name)
        if re.fullmatch(vocabulary.OBSERVED_NAMES, name.text):
            return column(model.response)
        tested = not self.inside and name.text in ("z", "p") and any(key.kind == "std_error" for key in scope.claimed)
        if model.logistic and not tested and name.base in "zpPπhη" and len(name.base) == 1 and (index in _ROW_INDEX or index.isdigit()):
            part = linear_part if name.base in "zη" else fitted
            if index == "0" and scope.points:
                return part(model, lambda own: senses.substitute(column(own), scope.points[-1], scope), self.state())
            return self._at_row(part(model, column, self.state()), name)
        own = self.column_named(name.text if len(name.base) > 1 and self.column_named(name.text) else name.base)
        if own is None or (len(name.base) == 1 and name.base not in "xyXY" and not in_sum and name.base not in scope.world.derived and name.subscript not in _ROW_INDEX):
            return fitted(model, column, self.state()) if name.base == "μ" and (name.accent or "|" in index) else None
        numbered = not scope.world.size and index != "0" and {"x_1", "X_1", "x_1i", "X_1i", "x_i1", "X_i1"} & scope.page.names
        several = {"x_2", "X_2", "x_2i", "X_2i", "x_i2", "X_i2"} & scope.page.names and not (in_sum and scope.letters)
        if own == "x" and index.isdigit() and (f"x{index}" in (*scope.world.columns, *model.predictors) or (numbered and (several or not self.letters))):
            own, index = f"x{index}", ""
        if name.accent == BAR and model.weights:
            return self.one_of("weighted", [senses.weighted_mean(own, model), ref(statistic("mean", own))])
        if name.accent == BAR:
            return ref(statistic("mean", own))
        if name.accent == HAT:
            models = [m for m in (model, *reversed(scope.models)) if m.response == own or own == "y"]
            return self._at_row(fitted(models[0], column, self.state()), name) if models else None
        if name.flat and index in ("2", "3", "4") and not {"x_1", "X_1", "y_1", "Y_1"} & scope.page.names:
            return apply("pow", self._in_sum(own, name, in_sum), exact(int(index)))
        if index in (*_ROW_INDEX, "value", "values") or len(name.base) > 1:
            return self._in_sum(own, name, in_sum)
        if index.isdigit() and 0 < int(index) <= scope.world.size and "x" in scope.world.columns:
            return column(own, int(index) - 1)
        if own != model.response and index in ("0", "p", "h", "new", "*", "o", "f"):
            at = scope.points[-1] if scope.points else {}
            defined = scope.world.derived.get(own, column(own))
            return rewrite(defined, lambda n: ref(Key("point", None, n.name), at.get(n.name)) if isinstance(n, Column) else n)
        return None

    def _in_sum(self, own: str, name: Name, in_sum: bool) -> Node:
        return deviation(own) if in_sum and self.scope.page.customs.deviations and name.base in "xy" and (name.base == "x" or "Y" in self.scope.page.names) else column(own)

    def _coefficients(self, name: Name) -> Node:
        options, _ = meanings_of_letter(replace(name, base="β", subscript=f"*,{name.subscript}"), self.scope)
        model = options[self.pick("model", len(options))].model or self.scope.model
        self.open_penalty |= len(options) > 1 and not self.scope.penalised
        self.penalised = model if self.scope.page.penalised else None
        return vector([self.estimate(model, term) for term in self.terms()])

    def terms(self) -> tuple[tuple[str, ...], ...]:
        order = self.scope.order
        terms = self.scope.model.terms
        apart = () in terms and {"w", "b"} <= self.scope.page.names and len(terms) > 2  # w·x + b keeps the bias out of w
        return tuple(filter(None, terms)) if apart else order if set(order) == set(terms) else terms

    def _matrix(self, name: Name) -> Node | None:
        model = self.scope.model
        qualified = not re.search(r"^\d|^[ijk]$", name.subscript)
        if name.text == "I" or (name.base == "I" and name.subscript):
            return ref(Key("identity"))
        if name.text in ("X", "Φ") or (name.text == "A" and "X" not in self.scope.page.names and self.scope.order):
            return ref(Key("design", model, self.terms()))
        least_squares = "X" not in self.scope.page.names and "A" in self.scope.page.names
        if name.text in ("y", "Y") or (name.text == "b" and least_squares):
            return ref(Key("vector", None, model.response))
        if qualified and (name.base in "βθwbBa" or (name.base == "x" and least_squares)) and len(name.base) == 1:
            if not (name.base in self.scope.letters and name.base in "abB"):
                return self._coefficients(name)
        if name.base == "x" and name.subscript in ("0", "h", "new") and self.scope.points and set(self.scope.points[-1]) >= set(model.predictors):
            return vector([senses.substitute(times(*map(column, term)), self.scope.points[-1], self.scope) for term in self.terms()])
        design = ref(Key("design", model, self.terms()))
        if name.base in "yY" and name.accent == HAT and not name.subscript:
            return apply("mul", design, self._coefficients(name))
        if name.base in ("e", "ε", "r") and not name.subscript:
            return minus(ref(Key("vector", None, model.response)), apply("mul", design, self._coefficients(name)))
        return None

    def symbol(self, text: str) -> Node | None:
        letters = {alias: name for alias, name in self.scope.aliases.items() if len(alias) == 1}
        if letters and (renamed := re.fullmatch(r"(SS?_?|[sσr]_|(?i:var|cov)_)([A-Za-z](?:,?[A-Za-z])?)", text)):
            text = renamed[1] + "".join(letters.get(letter, letter) for letter in renamed[2])
        found = (self.usage(text, usage, groups) for usage, groups in vocabulary.usages(text))
        return next(filter(None, found), None)

    def usage(self, text: str, usage: Usage, groups: Mapping[str, str]) -> Node | None:
        scope = self.scope
        columns = [self._column_in(groups[group]) for group in "ab" if group in groups]
        of = self._coefficient_in(groups.get("j") or groups["k"]) if {"j", "k"} & set(groups) else None
        if None in columns or ({"j", "k"} & set(groups) and of is None):
            return None
        named = [name for name in columns if name]
        if "sum" in [sense.lstrip("?") for sense in usage.senses[1:]] and usage.convention == "SS":
            named *= 2
        usable = usage.senses if usage.convention in scope.conventions or self.defining else [s for s in usage.senses if s[0] != "?"]
        if self.divisor and len(usable) > 1 and "population" in "".join(usable):
            usable = [sense for sense in usable if sense.startswith("population") == (self.divisor == "population")]
            return senses.trees_for(usable[0], scope, named, of)[0]
        if not scope.world.knows(ref(N)) and any("population" in sense for sense in usable):  # without n the two cannot differ
            usable = list(dict.fromkeys(sense.removeprefix("population_") for sense in usable))
        if text == "t" and self.defining and self.inside:  # in a formula, t is the multiplier
            usable = usable[::-1]
        options = [tree for sense in usable for tree in senses.trees_for(sense.lstrip("?"), scope, named, of)]
        if not options:
            return None
        self.unsure |= not usage.firm or (len(options) > 1 and not usage.convention and len(scope.model.terms) > 2 and not of)
        self.open_penalty |= scope.page.penalised and isinstance(options[0], Ref) and options[0].key.model is not None
        chosen = self.convention(usage.convention, text, options) if usage.convention else self.one_of(text, options)
        return chosen

    def _column_in(self, text: str) -> str | None:
        text = text.strip("<>").replace("_", "")
        known = (*self.scope.world.columns, *self.scope.model.predictors)
        if text[-1].isdigit():
            return f"x{text[-1]}" if f"x{text[-1]}" in known and text[0] in "xX" + text[-1] else None
        return self.column_named(text) or (text if text in known else None)

    def _coefficient_in(self, text: str) -> Key | None:
        model = self.scope.model
        text = text.replace(HAT, "").lower() if len(text) > 4 else text.replace(HAT, "")
        if text in ("slope", "intercept") or text.isdigit():
            text = {"slope": "β1", "intercept": "β0"}.get(text, "β" + text)
            if text in ("β0", "β1") and model.is_line:
                return coefficient(model, model.terms[int(text[1])])
        if own := self.column_named(text.strip("<>")):
            return coefficient(model, (own,)) if (own,) in model.terms and text[0] == "<" else None
        if not (match := re.fullmatch(r"([^\W\d_])_?\{?(\d?)\}?", text.translate(str.maketrans("₀₁₂₃", "0123")))):
            return None
        bound = self._letter(Name(0, 0, match[1], "", match[2]))
        return bound.key if isinstance(bound, Ref) and bound.key.kind == "estimate" else None


def losses(model: Model, state: Mapping[Key, Fraction]) -> list[Node]:
    """The objectives that go by the name of a loss: the mean, the sum, and their halves or negatives."""
    if model.logistic:
        y, p = column(model.response), fitted(model, column, state)
        one = exact(1)
        likelihood = total(plus(apply("mul", y, apply("ln", p)), apply("mul", minus(one, y), apply("ln", minus(one, p)))))
        return [over(apply("neg", likelihood), ref(N)), apply("neg", likelihood), likelihood, over(likelihood, ref(N))]
    sse = total(squared(residual(model, state)))
    return [over(sse, ref(N)), sse, over(sse, apply("mul", exact(2), ref(N))), over(sse, exact(2))]


def _with_partials(factors: Sequence[Node]) -> list[Node]:
    """d²L and dk², written with ∂."""
    joined: list[Node] = []
    for factor in factors:
        letter = arguments(joined[-1], "pow")[0] if joined else None
        if isinstance(letter, Name) and letter.text == "d":
            order = joined.pop()
            factor = apply("partial", factor if order is letter else apply("partial", factor))
        joined.append(factor)
    return joined


def _differential(tree: Node) -> tuple[Node, ...] | None:
    """What follows a ∂ or a d, and None if there is neither."""
    if isinstance(tree, Apply) and tree.op == "partial":
        return tree.args
    if isinstance(tree, Apply) and tree.op == "pow" and (inner := _differential(tree.args[0])):
        return (apply("pow", inner[0], tree.args[1]),)
    if isinstance(tree, Name) and tree.base[0] in "dδ" and tree.base != "df" and len(tree.base) < 6:
        return (replace(tree, base=tree.base[1:]),) if tree.base[1:] else ()
    return None


def _placed(tree: Node, at: Node, keep: bool = False) -> Node:
    if isinstance(tree, Ref) and isinstance(at, Name):
        return replace(tree, start=at.start, end=at.end)
    return tree if tree is at else replace(tree, start=at.start, end=at.end)


def _cross_products(tree: Apply, model: Model) -> Node:
    """XᵀX and Xᵀy as quantities of their own, since a page may give them without X."""
    factors: list[Node] = []
    for factor in tree.args:
        left = factors[-1].args[0] if factors and isinstance(factors[-1], Apply) and factors[-1].op == "transpose" else None
        if isinstance(left, Ref) and isinstance(factor, Ref) and left.key.kind == "design" and factor.key.kind in ("design", "vector"):
            key = Key("gram" if factor.key.kind == "design" else "moment", model._replace(penalty=None), left.key.at)
            factor = Ref(factors.pop().start, factor.end, key)
        factors.append(factor)
    return factors[0] if len(factors) == 1 else replace(tree, args=tuple(factors))
