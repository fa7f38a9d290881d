"""The public surface, as one line for each thing that a program may rely on.

`python -m tests.released.surface > tests/released/surface-COMMIT.txt` pins a new release.
"""

import dataclasses
import inspect
import os
from unittest import mock

from typer.main import get_command

import reelgraph
from reelgraph import results
from reelgraph.api.server import application
from reelgraph.cli import app
from reelgraph.settings import Settings

REQUIRED = "requires"
"""Begins the lines that ask something of a caller. A released thing may not gain one."""


def surface():
    return {*_python(), *_command("reelgraph", get_command(app)), *_settings(), *_http()}


def _python():
    public = {name: getattr(reelgraph, name) for name in reelgraph.__all__}
    for name, kind in inspect.getmembers(results, inspect.isclass):
        if kind.__module__ == results.__name__ and not name.startswith("_"):
            public[f"results.{name}"] = kind
    for name, kind in public.items():
        yield f"class {name}"
        yield from (f"class {name} is a {base.__name__}" for base in kind.__mro__[1:-1])
        if dataclasses.is_dataclass(kind):
            for field in dataclasses.fields(kind):
                yield f"class {name} has the JSON key {field.name}"
        for method, function in vars(kind).items():
            called = method in ("__init__", "__enter__", "__exit__") or method[0] != "_"
            if called and inspect.isfunction(function):
                yield from _signature(f"method {name}.{method}", function)


def _signature(owner, function):
    yield owner
    for place, parameter in enumerate([*inspect.signature(function).parameters.values()][1:]):
        name, default = parameter.name, parameter.default
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            yield f"{owner} takes any {parameter.kind.description}"
            continue
        yield f"{owner} takes {name}"
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{owner} takes {name} in place {place}"
        if default is parameter.empty:
            yield f"{REQUIRED} {name}: {owner}"
        elif not callable(default):
            yield f"{owner} defaults {name} to {default!r}"


def _command(words, command):
    owner = f"command {words}"
    yield owner
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter)}"]
        else:
            names = [name + " VALUE" * (not parameter.is_flag) for name in parameter.opts]
        for name in names:
            yield f"{owner} takes {name}"
            if parameter.required:
                yield f"{REQUIRED} {name}: {owner}"
            elif parameter.default:
                yield f"{owner} defaults {name} to {parameter.default!r}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{words} {name}", inner)


def _settings():
    """A variable counts only if loading the settings really reads it."""
    for name in Settings.model_fields:
        yield f"setting {name}"
        for variable in (name.upper(), f"REELGRAPH_{name.upper()}"):
            with mock.patch.dict(os.environ, {variable: "2"}, clear=True):
                try:
                    read = name in Settings.load().model_fields_set
                except reelgraph.SettingsError as error:
                    read = variable in str(error)
            if read:
                yield f"setting {name} is read from {variable}"


def _http():
    described = application(mock.Mock(settings=Settings.load()), "localhost").openapi()

    def keys(schema, prefix=""):
        if "$ref" in schema:
            schema = described["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        for inner in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
            yield from keys(inner, prefix)
        for key, inner in schema.get("properties", {}).items():
            yield prefix + key, key in schema.get("required", ())
            yield from keys(inner, f"{prefix}{key}.")

    for path, methods in described["paths"].items():
        for method, route in methods.items():
            owner = f"route {method.upper()} {path}"
            yield owner
            taken = [(p["name"], p["required"]) for p in route.get("parameters", ())]
            for body in route.get("requestBody", {}).get("content", {}).values():
                taken += keys(body["schema"], "body.")
            for name, required in taken:
                yield f"{owner} takes {name}"
                yield from [f"{REQUIRED} {name}: {owner}"] * required
            for status in (status for status in route["responses"] if status.startswith("2")):
                for kind, answer in route["responses"][status].get("content", {}).items():
                    yield f"{owner} answers {status} with {kind}"
                    for key, _ in keys(answer.get("schema", {})):
                        yield f"{owner} answers the JSON key {key}"


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
