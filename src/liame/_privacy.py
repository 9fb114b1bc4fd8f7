"""Switch off what our libraries would send home. They read these settings on import."""

import os

_QUIET = (
    "ORT_DISABLE_TELEMETRY",
    "HF_HUB_DISABLE_TELEMETRY",
    "HF_HUB_DISABLE_UPDATE_CHECK",
    "DISABLE_SAFETENSORS_CONVERSION",
)


def silence_libraries() -> None:
    for name in _QUIET:
        os.environ[name] = "1"
