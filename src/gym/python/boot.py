"""The child's first code: takes the pipes for itself, then imports the package that the parent sends."""

from __future__ import annotations

import importlib
import importlib.abc
import importlib.util
import json
import linecache
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

PACKAGE = "_tiloil"

# Moving the descriptors, and not just sys.stdout, also keeps what C code prints out of the answers.
requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
opening = json.loads(requests.readline())


class Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != PACKAGE:
            return None
        return importlib.util.spec_from_loader(name, self, is_package=name == PACKAGE)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.partition(".")[2] or "__init__"
        source, file = opening["package"][name], f"{PACKAGE}/{name}.py"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        exec(compile(source, file, "exec"), module.__dict__)  # noqa: S102 (our own embedded source)


sys.meta_path.insert(0, Importer())
importlib.import_module(f"{PACKAGE}.bridge").serve(requests, answers, opening["timeout"])
