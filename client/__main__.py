"""The `portalspace` command, which `python -m portalspace` runs too."""

import sys


def main() -> None:
    """Imports late, so that Ctrl-C during the imports shows no traceback."""
    try:
        from portalspace import cli

        cli.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
