"""Choose the device and the precision that torch runs in."""

import torch

from liame.errors import LiameError


def choose_device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if name.startswith("cuda") and not torch.cuda.is_available():
        raise LiameError("torch finds no CUDA device. Install its CUDA build, or use --device cpu.")
    try:
        return torch.device(name)
    except RuntimeError as error:
        raise LiameError(f"'{name}' is not a device. Use auto, cpu or cuda.") from error


def has_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 is in the hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
