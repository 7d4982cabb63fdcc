"""The Python half of the Gymnasium bridge, and the robot tasks. The crate embeds these files."""


class UnfitError(Exception):
    """The user's file or environment breaks the bridge's rules. The message is all they need."""
