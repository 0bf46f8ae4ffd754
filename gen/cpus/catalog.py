"""Finds the model that a user names."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from ..descriptions.backends import Backend, Choices
from ..descriptions.document import names_file, read_document
from ..descriptions.models import Model
from ..errors import GeneratorError
from .host import Host, this_host
from .read import read_choices, read_model
from .shipped import shipped_choices, shipped_names, shipped_text


@cache
def default_choices(backend: Backend) -> Choices:
    """What a model gets for the choices that it does not make: those of the backend's default CPU."""
    assert backend.default_cpu
    return read_choices(shipped_choices(backend.default_cpu).table(backend.name), backend, Choices())


@cache
def shipped_model(name: str) -> Model:
    return read_model(shipped_text(name), f"{name}.toml", default_choices)


def native_model(host: Host) -> Model:
    """The nearest shipped model, without the backends that the host lacks."""
    model = host.nearest([shipped_model(name) for name in shipped_names()])
    return replace(model, choices={name: each for name, each in model.choices.items() if name in host.backends})


def native_advice(host: Host, model: Model) -> str:
    return (
        f"No model describes this CPU ({host.name}, family {host.family}, model {host.model}). "
        f"The nearest is {model.name}; `edlanes tune` measures one of its own."
    )


def file_model(path: Path) -> Model:
    text = read_document(path, "CPU model")
    return replace(read_model(text, str(path), default_choices), file_text=text)


def find_model(request: str, tell: Callable[[str], None] = lambda _: None) -> Model:
    """`request` is a shipped model's name, "native" or a file. `tell` hears when "native" is only a guess."""
    if request in shipped_names():
        return shipped_model(request)
    if request == "native":
        host = this_host()
        model = native_model(host)
        if not host.is_described_by(model):
            tell(native_advice(host, model))
        return model
    if names_file(request):
        return file_model(Path(request))
    raise GeneratorError(
        f"unknown CPU {request!r}; give native, a model's file, or one of {', '.join(shipped_names())}"
    )
