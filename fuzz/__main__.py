"""Fuzzes one target with atheris: python -m fuzz TARGET FOLDER [libFuzzer's options].

FOLDER keeps the corpus and any failing input. Give such a file instead to repeat its failure.
"""

import importlib
import sys
from pathlib import Path
from random import Random

import atheris

from fuzz import TARGETS

DEFAULTS = ("-max_total_time=600", "-timeout=60", "-len_control=0", "-print_final_stats=1")
UNWATCHED = ["portalspace.net.transport.keys"]  # much arithmetic, and no branch worth finding


def main(name: str = "", where: str = "", *options: str) -> None:
    if name not in TARGETS or not where:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    with atheris.instrument_imports(include=["portalspace"], exclude=UNWATCHED):
        target = importlib.import_module(f"fuzz.{name}")
        seeds = list(target.seeds())
    path = Path(where)
    if not path.is_file():
        path.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (path / f"seed-{number}").write_bytes(seed)
    arguments = [sys.argv[0], where, f"-artifact_prefix={path}/", *DEFAULTS, *options]

    def mutate(data: bytes, max_size: int, seed: int) -> bytes:
        random = Random(seed)
        if hasattr(target, "mutate") and random.random() < 0.5:
            return target.mutate(data, random)[:max_size]
        return atheris.Mutate(data, max_size)

    atheris.Setup(arguments, target.check, custom_mutator=mutate)
    atheris.Fuzz()


main(*sys.argv[1:])
