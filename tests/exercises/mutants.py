"""Copies of a function, each with one small mechanical change."""

import ast
import inspect

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.Gt, ast.LtE, ast.NotEq],
    ast.Gt: [ast.Lt, ast.GtE, ast.NotEq],
}
LOOKALIKES = [
    ("mean", "sum", "median", "max", "min", "prod", "std", "var"),
    ("argmax", "argmin"),
    ("argsort", "sort"),
    ("eigh", "eig"),
    ("sqrt", "abs", "square", "exp"),
    ("ones", "zeros", "eye"),
    ("explained_variance_", "explained_variance_ratio_"),
]
WRAPPERS = ["abs({})", "-({})", "np.round({}, 2)", "({})[::-1]", "({})[:10]", "np.minimum({}, 3)"]


def replacements(node, names):
    """What may stand in the place of `node`. `names` are the function's own variables."""
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.BinOp(left, operator, right):
            yield from (left, right, ast.BinOp(right, operator, left))
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(operator), []))
        case ast.Compare(left, [operator], rights):
            yield from (ast.Compare(left, [other()], rights) for other in OPERATORS.get(type(operator), []))
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T") | ast.Subscript(value=inner):
            yield inner
        case ast.Attribute(value, name):
            others = (other for group in LOOKALIKES if name in group for other in group if other != name)
            yield from (ast.Attribute(value, other, ast.Load()) for other in others)
        case ast.Name(name, ast.Load()) if name in names:
            yield from (ast.Name(other, ast.Load()) for other in names if other != name)
        case ast.Call(function, arguments, keywords):
            yield from arguments[:1]
            if keywords:
                yield ast.Call(function, arguments, [])
        case ast.Assign() | ast.If():
            yield ast.Pass()
    if isinstance(node, ast.BinOp | ast.Call) or (isinstance(node, ast.Name) and node.id in names):
        for wrapper in WRAPPERS:
            yield ast.parse(wrapper.format(ast.unparse(node)), mode="eval").body


class Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(function):
    """Each mutant that compiles, by its source."""
    source = inspect.getsource(function)

    def parts(tree):
        return [node for statement in tree.body[0].body for node in ast.walk(statement)]

    found = {}
    for place, node in enumerate(parts(ast.parse(source))):
        for new in replacements(node, function.__code__.co_varnames):
            tree = ast.parse(source)
            text = ast.unparse(Swap(parts(tree)[place], new).visit(tree))
            names = dict(function.__globals__)
            try:
                exec(text, names)
            except SyntaxError:
                continue
            found[text] = names[function.__name__]
    return found
