"""CPU time spent importing, in a new interpreter whose own start is not counted."""

import os
import subprocess
import sys
import tempfile

BASELINE = "import trio, pykka and attrs"
PACKAGE = "import portalspace"
CLIENT = "portalspace.connect"

PROGRAMS = {
    BASELINE: "import trio, pykka, attrs",
    PACKAGE: "import portalspace",
    CLIENT: "from portalspace import connect",
    "portalspace --help": "from portalspace.cli import main; main(['--help'])",
}

_STOPWATCH = """
import sys, time
began = time.process_time()
try:
    {}
finally:
    print(time.process_time() - began)
"""


def cpu_seconds(program: str, bytecode: str) -> float:
    """An installed package has its bytecode, so that is kept even where writing it is off."""
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    command = [sys.executable, "-c", _STOPWATCH.format(program)]
    finished = subprocess.run(command, env=settings, stdout=subprocess.PIPE, check=True)
    return float(finished.stdout.split()[-1])


def measure(rounds: int = 7) -> dict[str, float]:
    """The best of the interleaved rounds, which follow one that compiles."""
    with tempfile.TemporaryDirectory() as bytecode:
        times = [
            {name: cpu_seconds(program, bytecode) for name, program in PROGRAMS.items()}
            for _ in range(1 + rounds)
        ]
    return {name: min(each[name] for each in times[1:]) for name in PROGRAMS}
