"""What a session does after every login: its character options, then its login commands."""

import logging

from portalspace.actors.errors import ActionError, NotInWorld
from portalspace.api.client import Client
from portalspace.headless import chat_box
from portalspace.headless.config import SessionConfig
from portalspace.headless.status import StatusFile
from portalspace.net.passwords import hide_arguments, is_password

logger = logging.getLogger("portalspace.headless")


async def run_after_login(
    client: Client, config: SessionConfig, status: StatusFile, password: str
) -> None:
    """A step that fails is reported, and the rest go on. Raises NotInWorld."""
    for option, on in config.options.items():
        if (option in client.character.options) != on:
            try:
                await client.set_option(option, on)
            except NotInWorld:
                raise
            except ActionError as error:
                logger.warning("could not set the option %s: %s", option, error)
    for index, command in enumerate(config.login_commands):
        if index:
            await client.sleep(config.login_command_delay)
        try:
            for answer in await chat_box.submit(client, command):
                logger.info("%s", answer)
        except NotInWorld:
            raise
        except (ActionError, ValueError) as error:
            logger.warning("loginCommands[%d] failed: %s", index, error)
            status.write(
                "loginCommandFailed",
                commandIndex=index,
                command=_shown(command, password),
                error=str(error),
            )


def _shown(line: str, password: str) -> str:
    return "<password>" if is_password(line, password) else hide_arguments(line, password)
