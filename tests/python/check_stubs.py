"""Fails if the stubs and the built package disagree on a public name."""

import ast
import inspect
from pathlib import Path

import sortid
from sortid._forms import value_type

PACKAGE = Path(sortid.__file__).parent


def read_stub(name):
    return ast.parse((PACKAGE / name).read_text()).body


def public(names):
    return {name for name in names if not name.startswith("_")}


def parameters(function):
    arguments = function.args
    named = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, arguments.kwarg]
    return [each.arg for each in named if each]


def check_class(stub):
    real = getattr(sortid, stub.name)
    members = [node for node in stub.body if isinstance(node, ast.FunctionDef)]
    assert public(node.name for node in members) == public(dir(real)), stub.name
    for node in members:
        if public([node.name]) and inspect.isroutine(method := getattr(real, node.name)):
            assert parameters(node) == list(inspect.signature(method).parameters), node.name


declared, exported = {}, []
for node in read_stub("__init__.pyi"):
    if isinstance(node, ast.AnnAssign):
        declared[node.target.id] = ast.unparse(node.annotation)
    elif isinstance(node, (ast.Assign, ast.AugAssign)):
        exported += ast.literal_eval(node.value)
assert sorted(exported) == sorted(sortid.__all__)
for name in sortid.__all__:
    if isinstance(scheme := getattr(sortid, name), sortid.Scheme):
        assert declared[name] == f"Scheme[{value_type(scheme).__name__}]", name
for node in read_stub("_native.pyi"):
    if isinstance(node, ast.ClassDef) and public([node.name]):
        check_class(node)
