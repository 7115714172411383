"""Drives a search from start to finish: limits, progress, interruption, files and clusters."""

from .checkpoint import Checkpoint, load_checkpoint
from .driver import Result, search
from .folder import run_folder
from .hall_of_fame import read_hall_of_fame
from .settings import Output, Settings
from .tensorboard import TensorBoardLoggerSpec

__all__ = [
    "Checkpoint",
    "Output",
    "Result",
    "Settings",
    "TensorBoardLoggerSpec",
    "load_checkpoint",
    "read_hall_of_fame",
    "run_folder",
    "search",
]
