from contextlib import nullcontext as writers_turn

from evaluation.db.sqlite_write_queue import threads_turn

__all__ = ["threads_turn", "writers_turn"]
