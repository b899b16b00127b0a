"""Compiles gpusolve for a NumPy whose default integer has 32 bits, as it has in WebAssembly.

There `arange`, `bincount`, `sum` and the like give int32, which can make a count wrong in two ways.
It wraps, so that `index << 32` is 0. And its bytes differ from those of the same numbers in int64, so that a
symmetry which is known by its bytes is found twice. So their calls are sent through integers.py, which makes
the results int64, as on any other machine. In case a default integer comes some other way, products, powers,
shifts and `tobytes` go through it too.
"""

import ast
from types import CodeType

OPERATORS = {ast.Mult: "mul", ast.LShift: "lshift", ast.Pow: "pow", ast.MatMult: "matmul"}
IN_PLACE = {**OPERATORS, ast.Add: "add", ast.Sub: "sub", ast.BitOr: "or_", ast.BitXor: "xor"}
# For a function or a method of NumPy, the function of integers.py that calls it.
CALLERS = {
    name: caller
    for caller, names in {
        "indexing": "arange argmax argmin argpartition argsort argwhere bincount count_nonzero flatnonzero "
        "indices lexsort nonzero ravel_multi_index searchsorted tril_indices triu_indices unravel_index",
        "totalling": "sum cumsum prod cumprod add.reduce add.reduceat add.accumulate",
        "converting": "append array asarray column_stack concatenate diff hstack repeat sort stack "
        "tile vstack",
        "filling": "full where",
        "unique": "unique",
    }.items()
    for name in names.split()
}
DTYPE_ARGUMENT = {
    "astype": 0,
    "array": 1,
    "asarray": 1,
    "empty": 1,
    "fromiter": 1,
    "ones": 1,
    "zeros": 1,
    "full": 2,
}
INDEX_ARGUMENT = {"repeat": -1, "bincount": 0, "reduceat": 1}  # there these refuse int64


def _call(function: str, *args: ast.expr, keywords: list[ast.keyword] | None = None) -> ast.Call:
    name = ast.Attribute(ast.Name("_integers", ast.Load()), function, ast.Load())
    return ast.Call(name, list(args), keywords or [])


def _as_dtype(node: ast.expr) -> ast.expr:
    return ast.Constant("int64") if isinstance(node, ast.Name) and node.id == "int" else node


class Widening(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        node.attr = {"intp": "int64", "int_": "int64", "uintp": "uint64"}.get(node.attr, node.attr)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        constants = [side.value for side in (node.left, node.right) if isinstance(side, ast.Constant)]
        harmless = len(constants) == 2 or any(not isinstance(value, int) for value in constants)
        if harmless or type(node.op) not in OPERATORS:
            return node
        return _call("apply", ast.Constant(OPERATORS[type(node.op)]), node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        counts = isinstance(node.op, ast.Add | ast.Sub) and isinstance(node.value, ast.Constant)
        repeatable = not any(isinstance(part, ast.NamedExpr) for part in ast.walk(node.target))
        if type(node.op) in IN_PLACE and repeatable and not counts:
            target = ast.parse(ast.unparse(node.target), mode="eval").body
            node.value = _call("fitting", ast.Constant(IN_PLACE[type(node.op)]), target, node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Attribute):
            return node
        name, typed = node.func.attr, False
        if name == "tobytes":
            node.func.value = _call("wide", node.func.value)
        if name in DTYPE_ARGUMENT and len(node.args) > (at := DTYPE_ARGUMENT[name]):
            node.args[at], typed = _as_dtype(node.args[at]), True
        for keyword in node.keywords:
            if keyword.arg in ("dtype", "out"):
                keyword.value, typed = _as_dtype(keyword.value), True
        if name in INDEX_ARGUMENT and node.args:
            node.args[INDEX_ARGUMENT[name]] = _call("narrowed", node.args[INDEX_ARGUMENT[name]])
        caller = CALLERS.get(name) or CALLERS.get(f"{getattr(node.func.value, 'attr', '')}.{name}")
        if caller == "converting" and getattr(node.func.value, "id", "") not in ("np", "xp"):
            return node  # such as a list's `append`
        return _call(caller, node.func, *node.args, keywords=node.keywords) if caller and not typed else node


def compiled(source: bytes, filename: str) -> CodeType:
    """The code needs integers.py as the built-in name `_integers`; see static/site/python.js."""
    tree = Widening().visit(ast.parse(source, filename))
    return compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True)
