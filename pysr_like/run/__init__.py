"""Drives a search from start to finish: limits, progress, interruption, files and clusters."""

from .checkpoint import Checkpoint, load_checkpoint
from .driver import Result, search
from .folder import own_folder, run_folder
from .hall_of_fame import read_hall_of_fame
from .interrupts import guard_against_interrupts
from .settings import Settings
from .tensorboard import TensorBoardLoggerSpec

__all__ = [
    "Checkpoint",
    "Result",
    "Settings",
    "TensorBoardLoggerSpec",
    "guard_against_interrupts",
    "load_checkpoint",
    "own_folder",
    "read_hall_of_fame",
    "run_folder",
    "search",
]
