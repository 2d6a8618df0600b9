"""An atlas as a JSON file."""

import json

from portalspace.actors.errors import ConfigError
from portalspace.hosting.paths import AnyPath, replace_file, user_path
from portalspace.world.navigation.atlas import Atlas

SIZE_LIMIT = 4 << 20


def read_atlas(path: AnyPath) -> Atlas:
    try:
        with user_path(path).open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
        if len(data) > SIZE_LIMIT:
            raise ConfigError(f"{path} is larger than {SIZE_LIMIT >> 20} MiB")
        return Atlas.from_document(json.loads(data))
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None
    except RecursionError:
        raise ConfigError(f"{path} is nested too deeply to be an atlas") from None
    except ValueError as error:
        raise ConfigError(f"{path}: {error}") from None


def write_atlas(path: AnyPath, atlas: Atlas) -> None:
    replace_file(path, f"{json.dumps(atlas.to_document(), indent=2)}\n".encode())
