import os
import sys

from tests.support import spawn

SCRIPT = """
from coelm.compiled import kernel

@kernel
def double(number):
    return 2 * number

print(double(21), len(double._dispatcher.stats.cache_hits))
"""


def test_a_second_process_loads_a_kernel_and_does_not_compile_it(write):
    script = write("script.py", SCRIPT)
    assert [spawn(sys.executable, script).out for _ in range(2)] == ["42 0\n", "42 1\n"]


def test_a_kernel_runs_where_no_cache_can_be_written(write):
    """A file stands where each cache folder would be made, which stops even root."""
    script = write("script.py", SCRIPT)
    obstacle = write("__pycache__", "")
    env = os.environ | dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(obstacle))
    assert [spawn(sys.executable, script, env=env).out for _ in range(2)] == ["42 0\n", "42 0\n"]
