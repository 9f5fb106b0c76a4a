"""Doing something from a second connection, while the test's own is in a transaction."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connection


def meanwhile(work):
    """What `work` gives. It fails if it has to wait for the test's connection."""

    def run():
        try:
            return work()
        finally:
            connection.close()

    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(run).result(timeout=20)
    finally:
        pool.shutdown(wait=False)
