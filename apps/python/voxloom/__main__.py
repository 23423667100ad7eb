"""The voxloom command, with the plugins of pip packages."""

import os
import signal
import sys

from ._installation import COMMAND, command_environment, packaged_plugin_folders


def main() -> None:
    environment = command_environment(packaged_plugin_folders())
    # Python ignores it, which the command would inherit.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(COMMAND, [COMMAND, *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
